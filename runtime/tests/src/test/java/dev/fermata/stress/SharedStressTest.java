package dev.fermata.stress;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.race;
import static dev.fermata.Asyncio.sleep;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.annotations.Async;
import dev.fermata.sync.AsyncQueue;
import dev.fermata.sync.AsyncSemaphore;
import dev.fermata.sync.Permit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * The shared semaphore and queue, between the round's loop, which may end at any moment, and two that go on.
 *
 * @see "Semantics: Waiters are served in order"
 */
final class SharedStressTest {
    private static final int PERMITS = 2;
    private static final int TURNS = 20;

    private final ScheduledExecutorService pool = Executors.newScheduledThreadPool(2);
    private final Loop left = Loop.on(pool);
    private final Loop right = Loop.on(pool);
    private final Queue<String> reports = new ConcurrentLinkedQueue<>();

    @BeforeEach
    void collectReports() {
        Stream.of(left, right)
                .forEach(loop -> loop.setExceptionHandler((source, context) -> reports.add(context.toString())));
    }

    @AfterEach
    void endLoops() {
        Round.get(CompletableFuture.allOf(left.shutdown(), right.shutdown()));
        pool.shutdownNow();
        assertThat(reports).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aSemaphoreKeepsItsLimitAndItsPermits(Hosting hosting) {
        Round.repeat(hosting, round -> {
            AsyncSemaphore semaphore = AsyncSemaphore.shared(PERMITS);
            AtomicInteger inside = new AtomicInteger();
            Permit held = Round.get(left.submit(semaphore.acquire()));
            Future<Void> stopped = round.loop.submit(passOften(semaphore, inside, round));
            List<Future<Void>> others = Stream.of(left, right, left, right)
                    .<Future<Void>>map(loop -> loop.submit(passOften(semaphore, inside, round)))
                    .toList();
            round.race(held::close, held::close, round.stopperOf(stopped));
            others.forEach(Round::get);
            round.endLoop();
            assertThat(semaphore.available()).isEqualTo(PERMITS);
        });
    }

    @ParameterizedTest
    @EnumSource
    void aPermitThatTwoThreadsCloseIsReleasedOnce(Hosting hosting) {
        Round.repeat(hosting, round -> {
            AsyncSemaphore semaphore = AsyncSemaphore.shared(1);
            Permit held = Round.get(round.loop.submit(semaphore.acquire()));
            round.race(held::close, held::close, held::close);
            assertThat(semaphore.available()).isEqualTo(1);
        });
    }

    @ParameterizedTest
    @EnumSource
    void eachItemThatWasPutIsTakenOnce(Hosting hosting) {
        Round.repeat(hosting, round -> {
            AsyncQueue<Integer> queue = AsyncQueue.shared(1 + round.random.nextInt(4));
            Queue<Integer> put = new ConcurrentLinkedQueue<>();
            Queue<Integer> taken = new ConcurrentLinkedQueue<>();
            Future<Void> stoppedTaker = round.loop.submit(takeByRacing(queue, taken));
            Future<Void> stoppedPutter = round.loop.submit(produce(queue, 0, put));
            var takers = List.of(left.submit(consume(queue, taken)), right.submit(consume(queue, taken)));
            var putters = List.of(left.submit(produce(queue, 100, put)), right.submit(produce(queue, 200, put)));
            round.race(
                    round.stopperOf(stoppedTaker),
                    round.stopperOf(stoppedPutter),
                    () -> IntStream.range(300, 300 + TURNS).filter(queue::offer).forEach(put::add),
                    () -> Stream.generate(queue::poll)
                            .limit(TURNS)
                            .filter(Objects::nonNull)
                            .forEach(taken::add));
            putters.forEach(Round::get);
            round.endLoop();
            queue.close();
            takers.forEach(Round::get);
            assertThat(taken).containsExactlyElementsIn(put);
            assertThat(queue.size()).isEqualTo(0);
        });
    }

    @ParameterizedTest
    @EnumSource
    void aCloseFromAnotherThreadEndsAStreamWithNoGap(Hosting hosting) {
        Round.repeat(hosting, round -> {
            AsyncQueue<Integer> queue = AsyncQueue.shared(1 + round.random.nextInt(4));
            Queue<Integer> put = new ConcurrentLinkedQueue<>();
            Queue<Integer> taken = new ConcurrentLinkedQueue<>();
            Future<Void> taker = round.loop.submit(consume(queue, taken));
            var putter = left.submit(produce(queue, 0, put)).handle((nothing, refusal) -> refusal);
            round.race(queue::close, queue::close);
            Throwable refusal = Round.get(putter);
            Round.get(taker);
            assertThat(refusal instanceof IllegalStateException).isEqualTo(put.size() < TURNS);
            assertThat(new ArrayList<>(taken)).containsExactlyElementsIn(put).inOrder();
        });
    }

    @Async
    private static Coroutine<Void> passOften(AsyncSemaphore semaphore, AtomicInteger inside, Round round) {
        for (int i = 0; i < TURNS; i++) {
            Permit permit = await(i % 4 == 0 ? race(semaphore.acquire(), semaphore.acquire()) : semaphore.acquire());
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
    private static Coroutine<Void> produce(AsyncQueue<Integer> queue, int first, Queue<Integer> put) {
        for (int item = first; item < first + TURNS; item++) {
            await(queue.put(item));
            put.add(item);
        }
        return done();
    }

    @Async
    private static Coroutine<Void> consume(AsyncQueue<Integer> queue, Queue<Integer> taken) {
        for (int item : awaitEach(queue)) {
            taken.add(item);
        }
        return done();
    }

    @Async
    private static Coroutine<Void> takeByRacing(AsyncQueue<Integer> queue, Queue<Integer> taken) {
        while (true) {
            taken.add(await(race(queue.take(), queue.take())));
        }
    }
}
