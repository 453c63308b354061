package dev.fermata.stress;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.race;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.waitFor;
import static java.util.concurrent.TimeUnit.MINUTES;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.LoopGroup;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.net.Server;
import dev.fermata.net.Tcp;
import dev.fermata.sync.AsyncQueue;
import dev.fermata.sync.AsyncSemaphore;
import dev.fermata.sync.Permit;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Permits, items and sockets that cross to the loops of a group, under timeouts, races, cancels and shutdowns.
 *
 * @see "Semantics: Waiters are served in order"
 * @see "Semantics: A server gives each connection a task"
 */
final class GroupStressTest {
    private static final int PERMITS = 2;
    private static final int TURNS = 10;
    private static final int LONGEST_TIMEOUT_NANOS = 200_000;

    @ParameterizedTest
    @EnumSource
    void noPermitIsLostThroughCallsAndTimeouts(Hosting hosting) {
        Round.repeat(hosting, round -> {
            LoopGroup group = groupOf(round);
            AsyncSemaphore semaphore = AsyncSemaphore.shared(PERMITS);
            AtomicInteger inside = new AtomicInteger();
            Supplier<Coroutine<Void>> user = () -> passOften(semaphore, inside, group, round.random.split(), round);
            Future<Void> stopped = round.loop.submit(user.get());
            var others = IntStream.range(0, 3)
                    .mapToObj(number -> group.next().submit(user.get()))
                    .toList();
            round.race(round.stopperOf(stopped));
            others.forEach(Round::get);
            round.endLoop();
            Round.get(group.shutdown());
            assertThat(semaphore.available()).isEqualTo(PERMITS);
        });
    }

    @ParameterizedTest
    @EnumSource
    void noItemIsLostOrDoubledThroughCallsAndTimeouts(Hosting hosting) {
        Round.repeat(hosting, round -> {
            LoopGroup group = groupOf(round);
            AsyncQueue<Integer> queue = AsyncQueue.shared(1 + round.random.nextInt(4));
            Queue<Integer> taken = new ConcurrentLinkedQueue<>();
            // Each may take all its turns, so there are items enough for both, and the rest are polled.
            Future<Void> putter = group.next().submit(produce(queue, 2 * TURNS));
            Future<Void> stopped = round.loop.submit(takeOften(queue, taken, group, round.random.split()));
            Future<Void> taker = group.next().submit(takeOften(queue, taken, group, round.random.split()));
            round.race(round.stopperOf(stopped));
            Round.get(taker);
            round.endLoop();
            while (!putter.isDone()) {
                Stream.ofNullable(queue.poll()).forEach(taken::add);
                Round.giveWay();
            }
            Round.get(putter);
            Round.get(group.shutdown());
            Stream.generate(queue::poll).takeWhile(Objects::nonNull).forEach(taken::add);
            assertThat(taken)
                    .containsExactlyElementsIn(
                            IntStream.range(0, 2 * TURNS).boxed().toList());
        });
    }

    @Test
    void everyConnectionIsClosedWhereverTheEndFalls() {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        Round.repeat(Hosting.OWN_THREAD, round -> {
            LoopGroup group = groupOf(round);
            Server server = Round.get(round.loop.submit(
                    Tcp.listen(group, loopback.getHostAddress(), 0, peer -> sleep(Double.POSITIVE_INFINITY))));
            Future<Void> serving = round.loop.submit(server.serveForever());
            List<Socket> clients = new ArrayList<>();
            for (int i = 0; i < 4; i++) {
                clients.add(new Socket(loopback, server.port()));
            }
            round.race(round.stopperOf(serving), () -> Round.get(group.next().shutdown()));
            for (Socket client : clients) {
                assertIsClosed(client);
            }
            round.endLoop();
            Round.get(group.shutdown());
        });
    }

    @SuppressWarnings("EmptyCatch")
    private static void assertIsClosed(Socket client) throws IOException {
        try (client) {
            client.setSoTimeout((int) MINUTES.toMillis(1));
            assertThat(client.getInputStream().read()).isEqualTo(-1);
        } catch (SocketException resetBeforeItWasAccepted) {
            // That is closed too. One that has leaked times out, which is another exception.
        }
    }

    private static LoopGroup groupOf(Round round) {
        LoopGroup group = LoopGroup.create(2);
        for (Loop loop : group.loops()) {
            loop.setExceptionHandler((source, context) -> round.check(false, context.toString()));
        }
        return group;
    }

    /** One of the ways to wait, all of which may drop a value. */
    private static <T> Coroutine<T> somehow(Supplier<Coroutine<T>> wait, LoopGroup group, SplittableRandom random) {
        Duration limit = Duration.ofNanos(random.nextInt(LONGEST_TIMEOUT_NANOS));
        Loop other = group.loops().get(random.nextInt(2));
        return switch (random.nextInt(5)) {
            case 0 -> waitFor(wait.get(), limit);
            case 1 -> waitFor(other.call(wait.get()), limit);
            case 2 -> waitFor(other.call(waitFor(wait.get(), 3600.0)), limit);
            case 3 -> race(other.call(wait.get()), wait.get());
            default -> waitFor(other.call(race(wait.get(), wait.get())), limit);
        };
    }

    @Async
    private static Coroutine<Void> passOften(
            AsyncSemaphore semaphore, AtomicInteger inside, LoopGroup group, SplittableRandom random, Round round) {
        for (int i = 0; i < TURNS; i++) {
            Permit permit;
            try {
                permit = await(somehow(semaphore::acquire, group, random));
            } catch (TimeoutError tooLate) {
                continue;
            }
            try {
                round.check(inside.incrementAndGet() <= PERMITS, "Too many hold a permit");
                await(sleep(0));
            } finally {
                inside.decrementAndGet();
                permit.close();
            }
        }
        return done();
    }

    @Async
    private static Coroutine<Void> takeOften(
            AsyncQueue<Integer> queue, Queue<Integer> taken, LoopGroup group, SplittableRandom random) {
        for (int i = 0; i < TURNS; i++) {
            try {
                taken.add(await(somehow(queue::take, group, random)));
            } catch (TimeoutError tooLate) {
                await(sleep(0));
            }
        }
        return done();
    }

    @Async
    private static Coroutine<Void> produce(AsyncQueue<Integer> queue, int count) {
        for (int item = 0; item < count; item++) {
            await(queue.put(item));
        }
        return done();
    }
}
