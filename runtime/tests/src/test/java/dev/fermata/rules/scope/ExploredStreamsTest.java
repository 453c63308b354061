package dev.fermata.rules.scope;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.batches;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.emit;
import static dev.fermata.Asyncio.end;
import static dev.fermata.Asyncio.failed;
import static dev.fermata.Asyncio.from;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.getEventLoop;
import static dev.fermata.Asyncio.mapConcurrent;
import static dev.fermata.Asyncio.race;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.retry;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.fermata.AsyncIterator;
import dev.fermata.Backoff;
import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.Task;
import dev.fermata.TaskGroup;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.Scenario;
import dev.fermata.sync.AsyncQueue;
import dev.fermata.test.Exploration;
import dev.fermata.test.Simulation;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Rules U3 to U6 in every order of turns, with a cancel at every point. */
final class ExploredStreamsTest {
    /** Counts the values of one run, and the work that is under way. */
    private static final class Books {
        final List<Integer> made = new ArrayList<>();
        final List<Integer> received = new ArrayList<>();
        final List<Integer> discarded = new ArrayList<>();
        int running;

        Coroutine<Integer> make(int value) {
            return from(work(value), discarded::add);
        }

        @Async
        private Coroutine<Integer> work(int value) {
            running++;
            try {
                await(sleep(0));
                made.add(value);
                return result(value);
            } finally {
                running--;
            }
        }

        @Async
        AsyncIterator<Integer> source(int count) {
            running++;
            try {
                for (int i = 0; i < count; i++) {
                    emit(i);
                }
                return end();
            } finally {
                await(sleepMs(1));
                running--;
            }
        }

        @Async
        Coroutine<Void> receive(AsyncIterator<Integer> values, int most) {
            for (int value : awaitEach(values)) {
                assertThat(value).isEqualTo(received.size());
                received.add(value);
                if (received.size() == most) {
                    break;
                }
            }
            return done();
        }

        void check() {
            assertThat(running).isEqualTo(0);
            assertThat(Stream.concat(received.stream(), discarded.stream())).containsExactlyElementsIn(made);
        }
    }

    /** The work must succeed or be cancelled, and leave the books in balance. */
    private static void explore(Function<Books, Coroutine<?>> work) {
        assertComplete(Simulation.create()
                .exhaustive()
                .explore(world -> async(() -> {
                    Books books = new Books();
                    if (await(world.cancelAnywhere(work.apply(books))) instanceof Outcome.Failure<?> failure) {
                        assertThat(failure.exception()).isInstanceOf(CancelledError.class);
                    }
                    books.check();
                })));
    }

    private static void assertComplete(Exploration all) {
        assertWithMessage(all.toString()).that(all.isComplete()).isTrue();
        assertThat(all.cancelPoints()).isGreaterThan(1);
    }

    @Test
    void mappingAListReceivesOrDiscardsEachValueOnce() {
        explore(books -> books.receive(mapConcurrent(List.of(0, 1, 2), 2, books::make), 9));
    }

    @Test
    void mappingAGeneratorAndLeavingEarlyDoesSoToo() {
        explore(books -> books.receive(mapConcurrent(books.source(3), 2, books::make), 1));
    }

    @Test
    void aFailedMappingDoesSoTooAndIsThrownOrReported() {
        assertComplete(Simulation.create()
                .exhaustive()
                .explore(world -> async(() -> {
                    Books books = new Books();
                    IOException failure = new IOException();
                    List<Throwable> seen = new ArrayList<>();
                    List<Throwable> thrown = new ArrayList<>();
                    getEventLoop()
                            .setExceptionHandler((loop, report) ->
                                    seen.add(report.exception().orElseThrow()));
                    Coroutine<Integer> failing = async(() -> {
                        thrown.add(failure);
                        throw failure;
                    });
                    AsyncIterator<Integer> values =
                            mapConcurrent(List.of(0, 1, 2), 3, n -> n == 1 ? failing : books.make(n));
                    if (await(world.cancelAnywhere(books.receive(values, 9))) instanceof Outcome.Failure<?> outcome
                            && !(outcome.exception() instanceof CancelledError)) {
                        seen.add(outcome.exception());
                    }
                    books.check();
                    assertThat(seen).isEqualTo(thrown);
                })));
    }

    @Test
    void eachItemOfAQueueIsInOneBatchOrStillInTheQueue() {
        assertComplete(Simulation.create()
                .exhaustive()
                .explore(world -> async(() -> {
                    AsyncQueue<Integer> queue = StreamScenario.queueOf(0, 1, 2);
                    Task<Void> producer = createTask(Scenario.after(5, () -> {
                        queue.offer(3);
                        queue.close();
                    }));
                    List<Integer> items = new ArrayList<>();
                    await(world.cancelAnywhere(async(() -> {
                        for (List<Integer> batch : awaitEach(batches(queue, 2, ofMillis(5)))) {
                            assertThat(batch.size()).isAnyOf(1, 2);
                            items.addAll(batch);
                        }
                    })));
                    await(producer);
                    items.addAll(StreamScenario.drain(queue));
                    assertThat(items).containsExactly(0, 1, 2, 3).inOrder();
                })));
    }

    @Test
    void aCancelledNextLosesNoItemOfAGenerator() {
        assertComplete(Simulation.create()
                .exhaustive()
                .explore(world -> async(() -> {
                    AsyncIterator<List<Integer>> batches = batches(new Books().source(3), 2, ofMillis(1));
                    List<Integer> items = new ArrayList<>();
                    await(world.cancelAnywhere(
                            async(() -> items.addAll(await(race(batches.next())).orElseThrow()))));
                    for (List<Integer> batch : awaitEach(batches)) {
                        items.addAll(batch);
                    }
                    assertThat(items).containsExactly(0, 1, 2).inOrder();
                })));
    }

    @Test
    void aRetriedValueIsReceivedOrDiscardedOnce() {
        explore(books -> async(() -> {
            AtomicInteger tries = new AtomicInteger();
            Coroutine<Integer> retried = retry(
                    Backoff.exponential(3, ofMillis(1)).withoutJitter(),
                    () -> tries.incrementAndGet() < 3 ? failed(new IOException()) : books.make(0));
            books.received.addAll(await(gather(retried, books.make(1))));
        }));
    }

    @Test
    void aCancelledGroupEndsAfterItsTasks() {
        explore(books -> async(() -> {
            try (TaskGroup group = TaskGroup.open()) {
                group.createTask(async(() -> books.received.add(await(books.make(0)))));
                group.createTask(async(() -> {
                    await(sleep(0));
                    group.cancel();
                }));
                group.createTask(sleep(Double.POSITIVE_INFINITY));
                books.received.add(await(books.make(1)));
            }
        }));
    }

    private static List<Duration> jitteredEnds(Simulation simulation, boolean drawsFirst) {
        List<Duration> ends = new ArrayList<>();
        Exploration all = simulation.explore(world -> async(() -> {
            world.note(drawsFirst ? Math.random() : 0);
            AtomicInteger tries = new AtomicInteger();
            await(retry(
                    Backoff.exponential(2, ofSeconds(1)),
                    () -> tries.incrementAndGet() < 2 ? failed(new IOException()) : done()));
            ends.add(getEventLoop().time());
        }));
        assertThat(all.isComplete()).isFalse();
        return ends;
    }

    @Test
    void jitterComesFromTheSeedWhoeverElseDraws() {
        List<Duration> ends = jitteredEnds(Simulation.create().runs(5), false);
        assertThat(Set.copyOf(ends)).hasSize(5);
        assertThat(jitteredEnds(Simulation.create().runs(5), true)).isEqualTo(ends);
    }

    @Test
    void aSearchThatMetJitterIsNotComplete() {
        assertThat(jitteredEnds(Simulation.create().exhaustive(), false)).isNotEmpty();
    }
}
