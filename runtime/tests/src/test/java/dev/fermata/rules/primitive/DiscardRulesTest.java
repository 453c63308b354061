package dev.fermata.rules.primitive;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static dev.fermata.Asyncio.asCompleted;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.race;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.shield;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.suspend;
import static dev.fermata.Asyncio.toThread;
import static dev.fermata.Asyncio.waitFor;
import static dev.fermata.Asyncio.waitForMs;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fermata.AsyncCloseable;
import dev.fermata.Asyncio;
import dev.fermata.Continuation;
import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.Scenario;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Who gets a value from a callback or a stage when its waiter doesn't.
 *
 * @see "Semantics: A value is received or discarded, once"
 * @see "Semantics: A stage's late value can be released"
 */
@SuppressWarnings({"try", "UnusedVariable"})
final class DiscardRulesTest extends Scenario {
    private final List<String> discarded = new ArrayList<>();

    /** Resumes with each value at that time, whether or not anyone still waits. */
    private Coroutine<String> lease(long ms, String... values) {
        return suspend(continuation -> {
            continuation.onDiscard(discarded::add);
            createTask(after(ms, () -> Stream.of(values).forEach(continuation::resume)));
        });
    }

    /** Logs the outcome, and stays for the values that come late. */
    private void runAndLinger(Coroutine<?> work) {
        loop.run(gather(logOutcome(work), sleep(1)));
    }

    /** Ends the wait and cancels the waiter in one turn. */
    private void overtake(Coroutine<?> waiter, Runnable endTheWait) {
        runAndLinger(async(() -> {
            Task<?> task = createTask(waiter);
            await(sleepMs(5));
            endTheWait.run();
            task.cancel();
            await(task);
        }));
    }

    @Test
    void theFirstValueArrivesAndTheOthersAreDiscarded() {
        runAndLinger(lease(5, "a", "b", "c"));
        assertLog("5 got a");
        assertThat(discarded).containsExactly("b", "c");
    }

    @Test
    void theFailuresAmongDiscardedOutcomesAreReportedOnce() {
        runAndLinger(async(() -> {
            Task<Void> cancelled = createTask(sleep(60));
            cancelled.cancel();
            Coroutine<?> settled =
                    gatherSettled(lease(5, "a"), failAfter(5, failure), failAfter(6, failure), cancelled);
            await(waitForMs(gather(settled, sleep(60)), 10));
        }));
        assertThat(discarded).containsExactly("a");
        assertThat(reports).hasSize(1);
        assertThat(reports.get(0).exception()).hasValue(failure);
    }

    @Test
    void aLateValueIsDiscarded() {
        runAndLinger(waitForMs(lease(20, "a"), 5));
        assertLog("5 threw TimeoutError");
        assertThat(discarded).containsExactly("a");
    }

    @Test
    void aValueIsDiscardedEvenIfOnDiscardIsSetAfterItInStart() {
        runAndLinger(Asyncio.<String>suspend(continuation -> {
            continuation.fail(failure);
            continuation.resume("a");
            continuation.onDiscard(discarded::add);
        }));
        assertLog("0 threw failure");
        assertThat(discarded).containsExactly("a");
    }

    @Test
    void aValueThatACancelOvertakesIsDiscarded() {
        AtomicReference<Continuation<String>> waiting = new AtomicReference<>();
        Coroutine<String> waiter = suspend(continuation -> {
            continuation.onDiscard(discarded::add);
            waiting.set(continuation);
        });
        overtake(waiter, () -> waiting.get().resume("a"));
        assertLog("5 threw CancelledError");
        assertThat(discarded).containsExactly("a");
    }

    @Test
    void aFailedGatherDiscardsItsEarlyAndLateValues() {
        runAndLinger(gather(lease(1, "early"), failAfter(5, failure), lease(20, "late")));
        assertLog("5 threw failure");
        assertThat(discarded).containsExactly("early", "late");
    }

    @Test
    void aRaceDiscardsAllButTheWinner() {
        runAndLinger(race(lease(5, "winner"), lease(5, "tied"), lease(20, "late")));
        assertLog("5 got winner");
        assertThat(discarded).containsExactly("tied", "late");
    }

    @Test
    void asCompletedDiscardsWhatItsConsumerLeaves() {
        runAndLinger(async(() -> {
            for (String value :
                    awaitEach(asCompleted(List.of(lease(1, "taken"), lease(2, "left"), lease(20, "late"))))) {
                await(sleepMs(4));
                return value;
            }
            return "none";
        }));
        assertLog("5 got taken");
        assertThat(discarded).containsExactly("left", "late");
    }

    private Coroutine<?> through(String combinator, Coroutine<?> inner) {
        return switch (combinator) {
            case "gather" -> gather(inner, sleepMs(2));
            case "gatherSettled" -> gatherSettled(inner, sleepMs(2));
            case "race" -> race(inner, tidy("loser", 2));
            case "waitFor" -> waitFor(inner, 60);
            case "shield" -> shield(inner);
            default -> throw new IllegalArgumentException(combinator);
        };
    }

    /** The value comes at 3 ms and is passed on by 7 ms, so the cancel meets it at each point on its way. */
    @ParameterizedTest
    @ValueSource(strings = {"gather", "gatherSettled", "race", "waitFor", "shield"})
    void throughAnyTwoCombinatorsAValueArrivesOrIsDiscardedOnce(String outer) {
        for (String inner : List.of("gather", "gatherSettled", "race", "waitFor", "shield")) {
            for (int cancelMs = 1; cancelMs <= 8; cancelMs++) {
                for (int turnsLater = 0; turnsLater < 6; turnsLater++) {
                    discarded.clear();
                    boolean arrived = Loop.withVirtualTime()
                            .run(survivesCancel(through(outer, through(inner, lease(3, "a"))), cancelMs, turnsLater));
                    assertWithMessage("%s(%s), cancelled %s turns after %s ms", outer, inner, turnsLater, cancelMs)
                            .that(discarded)
                            .isEqualTo(arrived ? List.of() : List.of("a"));
                }
            }
        }
    }

    @Async
    private static Coroutine<Boolean> survivesCancel(Coroutine<?> work, long cancelMs, int turnsLater) {
        Task<?> task = createTask(awaiting(work));
        await(sleepMs(cancelMs));
        for (int turn = 0; turn < turnsLater; turn++) {
            await(sleep(0));
        }
        task.cancel();
        await(sleep(1));
        return result(!task.isCancelled());
    }

    @Test
    void theValueOfATaskIsKeptAndOneThatCodePassesOnIsDiscarded() {
        runAndLinger(async(() -> {
            Task<String> task = createTask(lease(1, "task"));
            await(gatherSettled(gather(
                    task,
                    awaiting(lease(1, "awaited")),
                    Asyncio.from(valueAfter(1, "marked"), discarded::add),
                    failAfter(5, failure))));
            return await(task);
        }));
        assertLog("5 got task");
        assertThat(discarded).containsExactly("awaited", "marked");
    }

    @Test
    void onDiscardRunsOnTheLoopsThreadAndOnTheResumersOnceTheLoopHasEnded() {
        List<Thread> threads = new CopyOnWriteArrayList<>();
        AtomicReference<Continuation<String>> abandoned = new AtomicReference<>();
        Coroutine<String> waiter = suspend(continuation -> {
            continuation.onDiscard(value -> threads.add(Thread.currentThread()));
            abandoned.set(continuation);
        });
        loop.run(async(() -> {
            await(gatherSettled(waitForMs(waiter, 5)));
            await(toThread(() -> abandoned.get().resume("while it runs")));
        }));
        Thread resumer = CompletableFuture.supplyAsync(() -> {
                    abandoned.get().resume("after its end");
                    return Thread.currentThread();
                })
                .join();
        assertThat(threads).containsExactly(Thread.currentThread(), resumer).inOrder();
    }

    @Test
    void aStagesValueThatArrivesIsNotDiscarded() {
        runAndLinger(Asyncio.from(completedFuture("a"), discarded::add));
        assertLog("0 got a");
        assertThat(discarded).isEmpty();
    }

    @Test
    void aTimeoutLeavesTheStageRunningAndDiscardsItsValue() {
        CompletableFuture<String> stage = new CompletableFuture<>();
        runAndLinger(
                gatherSettled(waitForMs(Asyncio.from(stage, discarded::add), 5), after(20, () -> stage.complete("a"))));
        assertThat(stage.isCancelled()).isFalse();
        assertThat(discarded).containsExactly("a");
    }

    @Test
    void aStagesValueThatACancelOvertakesIsDiscarded() {
        CompletableFuture<String> stage = new CompletableFuture<>();
        overtake(Asyncio.from(stage, discarded::add), () -> stage.complete("a"));
        assertLog("5 threw CancelledError");
        assertThat(discarded).containsExactly("a");
    }

    @ParameterizedTest
    @ValueSource(strings = {"alone", "gather", "gatherSettled", "race", "waitFor", "shield"})
    void aStagesValueIsDiscardedEvenIfTheWaitNeverStarted(String combinator) {
        CompletableFuture<String> stage = new CompletableFuture<>();
        Coroutine<String> wait = Asyncio.from(stage, discarded::add);
        runAndLinger(async(() -> {
            Coroutine<?> unstarted = combinator.equals("alone") ? wait : through(combinator, wait);
            createTask(unstarted).cancel();
            await(after(5, () -> stage.complete("a")));
        }));
        assertThat(discarded).containsExactly("a");
    }

    @Test
    void aStagesValueIsDiscardedIfItsGatherIsRefused() {
        Coroutine<Void> twice = sleep(1);
        runAndLinger(gather(
                Asyncio.from(completedFuture("a"), discarded::add),
                twice,
                twice,
                Asyncio.from(completedFuture("b"), discarded::add)));
        assertLog("0 threw IllegalStateException");
        assertThat(discarded).containsExactly("a", "b");
    }

    @Async
    private Coroutine<Void> using(CompletableFuture<Closeable> stage) throws IOException {
        try (var resource = await(stage)) {
            log("used");
        }
        return done();
    }

    @Test
    void aTryLeavesItsStageRunningAndClosesALateValue() throws IOException {
        CompletableFuture<Closeable> stage = new CompletableFuture<>();
        runCancelling(using(stage), 5);
        AtomicBoolean isClosed = new AtomicBoolean();
        assertThat(stage.complete(() -> isClosed.set(true))).isTrue();
        assertThat(isClosed.get()).isTrue();
    }

    @Test
    void aPlainAwaitClosesNothing() {
        CompletableFuture<Closeable> stage = new CompletableFuture<>();
        overtake(async(() -> await(stage)), () -> stage.complete(() -> log("closed")));
        assertLog("5 threw CancelledError");
    }

    @Test
    void aResourceThatACancelOvertakesIsClosed() throws IOException {
        CompletableFuture<Closeable> stage = new CompletableFuture<>();
        overtake(using(stage), () -> stage.complete(() -> log("closed")));
        assertLog("5 closed", "5 threw CancelledError");
    }

    @Test
    void anAsyncResourceThatACancelOvertakesIsClosed() {
        CompletableFuture<AsyncCloseable> stage = new CompletableFuture<>();
        Coroutine<Void> user = async(() -> {
            try (var resource = await(stage)) {
                log("used");
            }
        });
        overtake(user, () -> stage.complete(thrown -> after(2, () -> discarded.add("closed"))));
        assertThat(discarded).containsExactly("closed");
    }
}
