package dev.fermata.rules.bridge;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.toThread;
import static dev.fermata.Asyncio.waitForMs;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Asyncio;
import dev.fermata.Block;
import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.Scenario;
import dev.fermata.sync.AsyncEvent;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/**
 * Stages, threads and futures, also in virtual time.
 *
 * @see "Semantics: Tasks switch only when one suspends"
 * @see "Semantics: A cancel strikes at the next await"
 * @see "Semantics: A stack trace shows the awaiting callers"
 * @see "Semantics: Any stage can be awaited"
 * @see "Semantics: A method that returns a future starts a task"
 * @see "Semantics: A toThread call never outlives its await"
 * @see "Semantics: Virtual time jumps to the next timer"
 */
final class FutureRulesTest extends Scenario {
    private final CompletableFuture<String> stage = new CompletableFuture<>();
    private final AsyncEvent started = new AsyncEvent();

    @Test
    void aStageResumesOnTheLoopAndThrowsTheCause() {
        Thread own = Thread.currentThread();
        loop.run(async(() -> {
            createTask(toThread(() -> stage.completeExceptionally(failure)));
            await(logOutcome(Asyncio.from(stage.thenApply(String::trim))));
            log(Thread.currentThread().equals(own));
        }));
        assertLog("0 threw failure", "0 true");
    }

    @Test
    void aCompletedStageDoesNotSuspend() {
        loop.run(async(() -> {
            createTask(announce("wrong"));
            log(await(CompletableFuture.completedStage("now")));
        }));
        assertLog("0 now");
    }

    @Test
    void cancellingOneWaiterLeavesTheStageToTheOthers() {
        loop.run(gather(
                logOutcome(waitForMs(Asyncio.owned(stage), 10)),
                logOutcome(Asyncio.from(stage)),
                after(20, () -> stage.complete("tea"))));
        assertLog("10 threw TimeoutError", "20 got tea");
    }

    @Test
    void aStagesFailureIsReportedIfACancelOvertakesIt() {
        loop.run(async(() -> {
            Task<String> waiter = createTask(Asyncio.from(stage));
            await(sleep(0));
            stage.completeExceptionally(failure);
            waiter.cancel();
            await(logOutcome(waiter));
        }));
        assertLog("0 reported failure", "0 threw CancelledError");
    }

    @Test
    void cancellingToThreadInterruptsTheCallAndWaitsForIt() {
        AtomicBoolean returned = new AtomicBoolean();
        loop.run(async(() -> {
            Task<Void> call = createTask(toThread(() -> {
                try {
                    started.set();
                    new CountDownLatch(1).await();
                } finally {
                    returned.set(true);
                }
            }));
            await(started.whenSet());
            call.cancel();
            await(logOutcome(call));
            log(returned.get());
        }));
        assertLog("0 threw CancelledError", "0 true");
    }

    @Test
    void aCallCancelledBeforeAThreadComesNeverRuns() {
        List<Runnable> queued = new ArrayList<>();
        loop.run(async(() -> {
            Task<Void> call = createTask(toThread(queued::add, () -> log("wrong")));
            await(sleep(0));
            call.cancel();
            await(logOutcome(call));
        }));
        queued.get(0).run();
        assertLog("0 threw CancelledError");
    }

    @Test
    void aFailureOfToThreadShowsWhoAwaitedIt() {
        IOException thrown = assertThrows(
                IOException.class,
                () -> loop.run(awaiting(toThread((Block) () -> {
                    throw new IOException();
                }))));
        assertThat(Arrays.stream(thrown.getStackTrace()).map(StackTraceElement::getMethodName))
                .contains("awaiting");
    }

    @Async
    private static <T> CompletableFuture<T> asFuture(Coroutine<T> work) {
        return completedFuture(await(work));
    }

    @Test
    void aFutureMethodRunsOnTheRunningLoopAndItsFailureGoesToTheFutureAlone() {
        loop.run(logOutcome(async(() -> await(asFuture(failAfter(3_600_000, failure))))));
        assertLog("3600000 threw failure");
    }

    @Test
    void withoutALoopItRunsOnASharedDaemon() {
        Thread first = asFuture(async(() -> Thread.currentThread())).join();
        assertThat(first.isDaemon()).isTrue();
        assertThat(asFuture(async(() -> Thread.currentThread())).join()).isSameInstanceAs(first);
    }

    @Test
    void cancellingTheFutureCancelsTheTaskWhoseFailureIsThenReported() {
        loop.run(async(() -> {
            CompletableFuture<String> future = asFuture(messy(5, failure));
            await(sleepMs(10));
            log(future.cancel(false) && future.isCancelled());
            await(sleepMs(10));
        }));
        assertLog("10 true", "15 reported failure");
    }

    @Test
    void timeStandsStillForToThreadButNotForAStage() {
        loop.run(async(() -> {
            await(logOutcome(waitForMs(
                    toThread(() -> CompletableFuture.supplyAsync(() -> "x").join()), 1)));
            await(logOutcome(waitForMs(Asyncio.from(stage), 10)));
        }));
        assertLog("0 got x", "10 threw TimeoutError");
    }

    @Test
    void anAwaitedStageIsNoDeadlock() {
        Thread own = Thread.currentThread();
        new Thread(() -> {
                    while (own.getState() != Thread.State.WAITING) {
                        Thread.onSpinWait();
                    }
                    stage.complete("late");
                })
                .start();
        assertThat(loop.run(Asyncio.from(stage))).isEqualTo("late");
    }

    @Test
    void aDeadlockThrowsWithTheDump() {
        var thrown = assertThrows(IllegalStateException.class, () -> loop.run(awaiting(started.whenSet())));
        assertThat(thrown).hasMessageThat().containsMatch("Task-1 .*\n\tat .*awaiting\\(Scenario.java:\\d+\\)");
    }
}
