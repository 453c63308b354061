package dev.fermata.rules.engine;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.currentTask;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.waitFor;
import static dev.fermata.Asyncio.waitForMs;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.Promise;
import dev.fermata.Task;
import dev.fermata.rules.support.Scenario;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checks these rules.
 *
 * @see "Semantics: A cancel strikes at the next await"
 * @see "Semantics: A cancelled task cleans up"
 * @see "Semantics: A cancel goes to what is awaited"
 * @see "Semantics: A further cancel interrupts cleanup"
 * @see "Semantics: A cancel hides no failure"
 */
final class CancellationRulesTest extends Scenario {
    @Test
    void theErrorComesAtTheSuspendedAwaitAndNotDuringTheCall() {
        loop.run(async(() -> {
            Task<Void> task = createTask(logOutcome(sleep(60)));
            await(sleepMs(5));
            log("cancel " + task.cancel());
            await(task);
        }));
        assertLog("5 cancel true", "5 threw CancelledError");
    }

    @Test
    void aRunningTaskGetsItAtTheNextAwaitThatSuspends() {
        loop.run(async(() -> {
            currentTask().cancel();
            await(logOutcome(announce("direct")));
            await(logOutcome(waitFor(announce("timed"), 1)));
            await(logOutcome(sleep(60)));
            await(logOutcome(sleepMs(1)));
        }));
        assertLog("0 direct", "0 got direct", "0 timed", "0 got timed", "0 threw CancelledError", "1 got null");
    }

    @Test
    void finallyRunsAndMayAwaitAndTheAwaiterGetsTheError() {
        loop.run(async(() -> {
            Task<String> task = createTask(tidy("task", 10));
            createTask(after(5, task::cancel));
            await(logOutcome(task));
            log("cancelled " + task.isCancelled());
            assertThrows(CancelledError.class, task::resultNow);
        }));
        assertLog("15 task cleaned up", "15 threw CancelledError", "15 cancelled true");
    }

    @Test
    void aTaskThatSwallowsTheErrorIsNotCancelled() {
        loop.run(async(() -> {
            Task<String> task = createTask(stubborn(10));
            createTask(after(5, task::cancel));
            log(await(task) + ", cancelled " + task.isCancelled());
        }));
        assertLog("15 survived, cancelled false");
    }

    @Test
    void catchExceptionLetsItPassAndItCanBeRethrown() {
        runCancelling(
                async(() -> {
                    try {
                        await(sleep(60));
                    } catch (Exception e) {
                        log("never");
                    } catch (CancelledError e) {
                        log("caught");
                        throw e;
                    }
                }),
                5);
        assertLog("5 caught", "5 threw CancelledError");
    }

    @Test
    void cancelledBeforeFirstStepNeverStarts() {
        loop.run(async(() -> {
            Task<String> task = createTask(announce("never"));
            task.cancel();
            await(logOutcome(task));
        }));
        assertLog("0 threw CancelledError");
    }

    @Test
    void cancelsBeforeTheTaskNextRunsCountAsOne() {
        runCancelling(awaiting(tidy("task", 10)), 5, 5, 5);
        assertLog("15 task cleaned up", "15 threw CancelledError");
    }

    @Test
    void aLaterCancelInterruptsTheCleanup() {
        runCancelling(tidy("task", 10), 5, 8);
        assertLog("8 threw CancelledError");
    }

    @Test
    void cancellingAFinishedTaskChangesNothing() {
        loop.run(async(() -> {
            Task<String> task = createTask(valueAfter(1, "value"));
            await(task);
            log(task.cancel() + " " + task.isCancelled() + " " + await(task));
        }));
        assertLog("1 false false value");
    }

    @Test
    void theCancelGoesToTheAwaitedTask() {
        runCancelling(async(() -> await(createTask(tidy("inner", 10)))), 5);
        assertLog("15 inner cleaned up", "15 threw CancelledError");
    }

    @Test
    void theWaiterGetsTheValueOfATaskThatSwallowsIt() {
        runCancelling(async(() -> await(createTask(stubborn(10)))), 5);
        assertLog("15 got survived");
    }

    @Test
    void theWaiterGetsTheFailureOfTheAwaitedTasksCleanup() {
        runCancelling(async(() -> await(createTask(messy(10, failure)))), 5);
        assertLog("15 threw failure");
    }

    @Test
    void theCancelGoesToTheAwaitedPromiseAndSoToItsOtherWaiters() {
        Promise<String> promise = new Promise<>();
        runCancelling(
                async(() -> {
                    createTask(logOutcome(promise));
                    await(promise);
                }),
                5);
        assertThat(promise.isCancelled()).isTrue();
        assertLog("5 threw CancelledError", "5 threw CancelledError");
    }

    @Test
    void aCancelBetweenTheCompletionAndTheWaitersTurnStillThrows() {
        loop.run(async(() -> {
            Promise<String> promise = new Promise<>();
            Task<Void> waiter = createTask(logOutcome(promise));
            await(sleep(0));
            promise.complete("value");
            waiter.cancel();
            await(waiter);
            log(promise.resultNow());
        }));
        assertLog("0 threw CancelledError", "0 value");
    }

    @Test
    void theFailureThatTheWaiterMissedCountsAsUnawaited() {
        loop.run(async(() -> {
            Task<String> failing = createTask(failAfter(5, failure));
            Task<Void> waiter = createTask(logOutcome(failing));
            createTask(after(5, waiter::cancel));
            await(sleep(1));
        }));
        assertLog("5 threw CancelledError", "5 reported failure");
    }

    @Test
    void anEnclosingDeadlineInterruptsCleanup() {
        loop.run(logOutcome(waitForMs(waitForMs(tidy("work", 100), 5), 20)));
        assertLog("20 threw TimeoutError");
    }

    @Test
    void whoeverWaitsForInterruptedCleanupStillWaitsForItsEnd() {
        Coroutine<Void> twoStageCleanup = async(() -> {
            try {
                await(sleep(60));
            } finally {
                await(tidy("second stage", 10));
            }
        });
        runCancelling(gather(twoStageCleanup), 5, 8);
        assertLog("18 second stage cleaned up", "18 threw CancelledError");
    }

    @Test
    void anUnwindingWaitForAddsNoCancelAtItsDeadline() {
        runCancelling(waitForMs(waitForMs(tidy("work", 100), 20), 10), 5);
        assertLog("105 work cleaned up", "105 threw CancelledError");
    }

    @Test
    void anUnwindingGatherAddsNoCancelForAFurtherFailure() {
        loop.run(logOutcome(gather(failAfter(5, failure), messy(1, new IOException("more")), tidy("slow", 100))));
        assertLog("105 slow cleaned up", "105 threw failure");
    }

    @Test
    void anUnwindingWaitForPassesOnACancelFromOutside() {
        runCancelling(waitForMs(tidy("work", 100), 5), 20);
        assertLog("20 threw CancelledError");
    }

    @Test
    void aFailureInACancelledWaitForGoesToTheHandler() {
        runCancelling(waitFor(messy(10, failure), 60), 5);
        assertLog("15 reported failure", "15 threw CancelledError");
    }

    @Test
    void theFailureOfATaskInACancelledWaitForIsReportedOnce() {
        runCancelling(async(() -> await(waitFor(createTask(messy(10, failure)).named("inner"), 60))), 5);
        assertLog("15 reported failure", "15 threw CancelledError");
        assertThat(reports.get(0).task().orElseThrow().name()).isEqualTo("inner");
    }

    @Test
    void aCancelDuringAFailedGathersCleanupSendsTheFailureToTheHandler() {
        runCancelling(gather(failAfter(5, failure), tidy("slow", 100)), 20);
        assertLog("20 reported failure", "20 threw CancelledError");
    }

    @Test
    void whatIsSuppressedOnTheErrorIsReportedOnceForAChainOfTasks() {
        runCancelling(async(() -> await(createTask(holdsBrokenResource()))), 5);
        assertLog("5 reported failure", "5 threw CancelledError");
    }

    @ParameterizedTest
    @ValueSource(strings = {"waitFor", "gather", "nested"})
    void cancelledBeforeItsFirstStepItStillCancelsAndAwaitsItsTasks(String kind) {
        loop.run(async(() -> {
            Task<String> given = createTask(tidy("given", 10));
            await(sleep(0));
            Coroutine<?> combinator = switch (kind) {
                case "waitFor" -> waitFor(given, 60);
                case "gather" -> gather(given, announce("never"));
                default -> waitFor(gatherSettled(waitFor(given, 60), announce("never")), 60);
            };
            Task<?> task = createTask(combinator);
            task.cancel();
            await(logOutcome(task));
        }));
        assertLog("10 given cleaned up", "10 threw CancelledError");
    }

    @Test
    void aTaskThatCancelsItselfAndReturnsKeepsItsResult() {
        runCancelling(async(() -> currentTask().cancel()));
        assertLog("0 got true");
    }
}
