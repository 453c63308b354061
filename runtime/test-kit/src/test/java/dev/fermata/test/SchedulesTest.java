package dev.fermata.test;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.failed;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.getEventLoop;
import static dev.fermata.Asyncio.race;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.toThread;
import static dev.fermata.Asyncio.waitFor;

import dev.fermata.Asyncio;
import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.net.Server;
import dev.fermata.net.Tcp;
import dev.fermata.sync.AsyncQueue;
import dev.fermata.sync.AsyncSemaphore;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * What a seed decides, and the rules that no seed may break.
 *
 * @see "Semantics: Time counts from the await"
 * @see "Semantics: A race ends as its first child does"
 * @see "Semantics: A failure that nobody awaits is reported"
 * @see "Semantics: Waiters are served in order"
 * @see "Semantics: The seed decides a run"
 * @see "Semantics: cancelAnywhere cancels at most once"
 */
@SuppressWarnings({"try", "UnusedVariable"}) // A permit is only held.
final class SchedulesTest {
    /** The distinct logs of 1,000 runs. */
    private static Set<String> logs(Simulation simulation, BiFunction<World, StringBuilder, Coroutine<?>> scenario) {
        Set<String> logs = new TreeSet<>();
        simulation.explore(world -> async(() -> {
            StringBuilder log = new StringBuilder();
            await(scenario.apply(world, log));
            logs.add(log.toString());
        }));
        return logs;
    }

    private static Set<String> logs(Function<StringBuilder, Coroutine<?>> scenario) {
        return logs(Simulation.create(), (world, log) -> scenario.apply(log));
    }

    @Async
    private static Coroutine<Void> note(StringBuilder log, Object text, Coroutine<?> first) {
        await(first);
        log.append(text);
        return done();
    }

    private static Coroutine<?> three(StringBuilder log, Supplier<Coroutine<?>> first) {
        return gather(note(log, "a", first.get()), note(log, "b", first.get()), note(log, "c", first.get()));
    }

    @Test
    void everyOrderOfTurnsTiesAndCallsIsReached() {
        assertThat(logs(log -> three(log, Asyncio::done))).hasSize(6);
        assertThat(logs(log -> three(log, () -> sleep(1)))).hasSize(6);
        assertThat(logs(log -> gather(toThread(() -> log.append("t")), note(log, "a", sleep(0)))))
                .containsExactly("at", "ta");
        assertThat(logs(log -> async(() ->
                        log.append(await(gatherSettled(waitFor(sleep(1), 1))).get(0) instanceof Outcome.Success))))
                .containsExactly("false", "true");
    }

    @Test
    void inOrderKeepsTheUsualOrder() {
        assertThat(logs(Simulation.create().inOrder(), (world, log) -> three(log, () -> sleep(1))))
                .containsExactly("abc");
    }

    /** A seed that is in a bug report must mean the same run on another JDK, and this test runs on three. */
    @Test
    void aSeedIsTheSameRunEverywhere() {
        Set<String> runs = logs(
                Simulation.create().seed(7).runs(3),
                (world, log) -> async(() -> {
                    await(three(log.append(world.random().nextInt(100)), () -> sleep(1)));
                    Server server = await(Tcp.listen("test", 1, peer -> peer.write("0123456789")));
                    log.append(await(await(Tcp.connect("test", 1)).read(99)).length + "@"
                            + getEventLoop().time().toMillis());
                }));
        assertThat(runs).containsExactly("0abc10@1002", "85cab10@1973", "96bca10@2114");
    }

    @Test
    void aRaceStillStartsInOrder() {
        assertThat(logs(log -> race(note(log, "a", done()), note(log, "b", done()))))
                .containsExactly("a");
    }

    @Test
    void noTaskOvertakesItsOwnDeadline() {
        assertThat(logs(log -> gather(sleep(0), sleep(0), gatherSettled(waitFor(note(log, "late", sleep(0)), 0)))))
                .containsExactly("");
    }

    @Test
    void tasksThatAreReadyStillGetTheirTurnBeforeTheReport() {
        assertThat(logs(log -> async(() -> {
                    Task<Object> failing = createTask(failed(new IOException()));
                    createTask(sleep(0));
                    await(sleep(0));
                    log.append(await(gatherSettled(failing)).size());
                })))
                .containsExactly("1");
    }

    @Test
    void waitersAreStillServedInOrderOfArrival() {
        assertThat(logs(log -> async(() -> {
                    AsyncQueue<Integer> queue = new AsyncQueue<>(2);
                    AsyncSemaphore permits = new AsyncSemaphore(0);
                    List<Task<?>> waiters = new ArrayList<>();
                    for (String name : List.of("a", "b")) {
                        waiters.add(createTask(async(() -> log.append(name + await(queue.take())))));
                        waiters.add(createTask(async(() -> log.append(name + (await(permits.acquire()) != null)))));
                        await(sleep(1));
                    }
                    await(gather(async(() -> queue.offer(1) && queue.offer(2)), waiters.get(0), waiters.get(2)));
                    permits.release();
                    permits.release();
                    await(gather(waiters));
                })))
                .containsExactly("a1b2atruebtrue");
    }

    @Test
    void callbacksKeepTheirOrderAndTimeWaitsForReadyTasks() {
        assertThat(logs(log -> async(() -> {
                    "abc".chars().forEach(name -> getEventLoop().execute(() -> log.append((char) name)));
                    await(gather(sleep(0), toThread(() -> 1)));
                    Duration time = getEventLoop().time();
                    await(sleep(1));
                    log.append(time);
                })))
                .containsExactly("abcPT0S");
    }

    @Test
    void eachOfTheFirstTwentySuspensionsIsReachedBothWays() {
        Set<String> seen = logs(
                Simulation.create(),
                (world, log) -> async(() -> {
                    Outcome<Void> outcome = await(world.cancelAnywhere(async(() -> {
                        for (int i = 0; i < 20; i++) {
                            log.setLength(0);
                            log.append(i);
                            await(sleep(1));
                        }
                    })));
                    log.append(
                            outcome instanceof Outcome.Success
                                    ? " finished"
                                    : " at " + getEventLoop().time().toSeconds());
                }));
        Set<String> expected = new TreeSet<>(Set.of("19 finished"));
        IntStream.range(0, 20).forEach(i -> Collections.addAll(expected, i + " at " + i, i + " at " + (i + 1)));
        assertThat(seen).isEqualTo(expected);
    }

    @Test
    void cancelAnywhereCancelsOnceReachesIntoChildrenAndWaitsForTheCleanup() {
        Set<String> seen = logs(
                Simulation.create(),
                (world, log) -> note(log, "!", world.cancelAnywhere(async(() -> {
                    try {
                        await(gather(note(log, "b", note(log, "a", sleep(1)))));
                    } catch (CancelledError cancel) {
                        await(note(log, " cleaned", sleep(1)));
                        throw cancel;
                    }
                }))));
        assertThat(seen).containsExactly(" cleaned!", "ab cleaned!", "ab!");
    }
}
