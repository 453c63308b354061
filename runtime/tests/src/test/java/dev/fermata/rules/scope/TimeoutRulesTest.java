package dev.fermata.rules.scope;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.currentTask;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.waitFor;
import static dev.fermata.Asyncio.waitForMs;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Coroutine;
import dev.fermata.Promise;
import dev.fermata.Task;
import dev.fermata.TimeoutError;
import dev.fermata.rules.support.Scenario;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checks these rules.
 *
 * @see "Semantics: A timeout cancels, waits and then throws"
 * @see "Semantics: Time counts from the await"
 */
final class TimeoutRulesTest extends Scenario {
    @Test
    void givesTheValueOrFailureOfWhatEndsInTime() {
        loop.run(async(() -> {
            await(logOutcome(waitFor(valueAfter(5, "value"), 1)));
            await(logOutcome(waitFor(failAfter(5, failure), 1)));
            await(logOutcome(waitFor(createTask(failAfter(5, failure)), 1)));
        }));
        assertLog("5 got value", "10 threw failure", "15 threw failure");
    }

    @Test
    void aTaskCancelledFromElsewhereIsNoTimeout() {
        loop.run(async(() -> {
            Task<Void> task = createTask(sleep(60));
            createTask(after(5, task::cancel));
            await(logOutcome(waitFor(task, 1)));
        }));
        assertLog("5 threw CancelledError");
    }

    @Test
    void timeoutErrorComesAfterTheCleanup() {
        loop.run(async(() -> {
            await(logOutcome(waitForMs(tidy("coroutine", 10), 5)));
            await(logOutcome(waitForMs(createTask(tidy("task", 10)), 5)));
            Promise<String> promise = new Promise<>();
            await(logOutcome(waitForMs(promise, 5)));
            assertThat(promise.isCancelled()).isTrue();
        }));
        assertLog(
                "15 coroutine cleaned up",
                "15 threw TimeoutError",
                "30 task cleaned up",
                "30 threw TimeoutError",
                "35 threw TimeoutError");
    }

    @Test
    void anOuterDeadlinePassesThroughAnInnerWaitForAsACancel() {
        Coroutine<Void> middle = async(() -> {
            try {
                await(waitFor(tidy("work", 10), 60));
            } catch (TimeoutError e) {
                log("never");
            } finally {
                log("middle left");
            }
        });
        loop.run(logOutcome(waitForMs(middle, 5)));
        assertLog("15 work cleaned up", "15 middle left", "15 threw TimeoutError");
    }

    @Test
    void anInnerDeadlineLeavesTheOuterWaitForAlone() {
        loop.run(logOutcome(waitFor(logOutcome(waitForMs(tidy("work", 10), 5)), 60)));
        assertLog("15 work cleaned up", "15 threw TimeoutError", "15 got null");
    }

    @Test
    void swallowingTheCancelDefeatsTheTimeout() {
        loop.run(async(() -> {
            await(logOutcome(waitForMs(stubborn(10), 5)));
            await(logOutcome(sleepMs(1)));
        }));
        assertLog("15 got survived", "16 got null");
    }

    @Test
    void takesFractionalSecondsMillisecondsOrADuration() {
        loop.run(async(() -> {
            await(logOutcome(waitFor(sleep(60), 0.25)));
            await(logOutcome(waitForMs(sleep(60), 7)));
            await(logOutcome(waitFor(sleep(60), Duration.ofMillis(3))));
        }));
        assertLog("250 threw TimeoutError", "257 threw TimeoutError", "260 threw TimeoutError");
    }

    @Test
    void aFailureOfTheCleanupReplacesTheTimeout() {
        loop.run(logOutcome(waitForMs(messy(10, failure), 5)));
        assertLog("15 threw failure");
    }

    @Test
    void aResourceThatFailsToCloseIsSuppressedOnTheTimeout() {
        TimeoutError timeout = assertThrows(TimeoutError.class, () -> loop.run(waitFor(holdsBrokenResource(), 1)));
        assertThat(timeout.getSuppressed()).asList().containsExactly(failure);
        assertLog();
    }

    @Test
    void aCancelledCallerGetsTheErrorAfterTheCleanup() {
        runCancelling(waitFor(tidy("work", 10), 60), 5);
        assertLog("15 work cleaned up", "15 threw CancelledError");
    }

    @Test
    void evenIfTheAwaitableSwallowsIt() {
        runCancelling(waitFor(stubborn(10), 60), 5);
        assertLog("15 threw CancelledError");
    }

    @Test
    void evenIfAnAwaitedTaskSwallowsIt() {
        runCancelling(async(() -> await(waitFor(createTask(stubborn(10)), 60))), 5);
        assertLog("15 threw CancelledError");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void evenIfTheDeadlinePassesInTheSameTurn(boolean deadlineFirst) {
        Coroutine<String> timed = waitForMs(tidy("work", 10), deadlineFirst ? 5 : 4);
        runCancelling(
                async(() -> {
                    if (!deadlineFirst) {
                        await(sleepMs(1));
                    }
                    await(timed);
                }),
                5);
        assertLog("15 work cleaned up", "15 threw CancelledError");
    }

    @Test
    void evenIfTheDeadlinePassesDuringTheCleanup() {
        runCancelling(waitForMs(tidy("work", 10), 8), 5);
        assertLog("15 work cleaned up", "15 threw CancelledError");
    }

    @Test
    void aCancelThatWasPendingBeforeTheWaitForCountsAsTheCallers() {
        runCancelling(async(() -> {
            currentTask().cancel();
            return await(waitFor(stubborn(10), 0));
        }));
        assertLog("10 threw CancelledError");
    }

    @ParameterizedTest
    @ValueSource(longs = {0, -1})
    void withNoTimeTheAwaitableRunsToItsFirstSuspension(long ms) {
        loop.run(async(() -> {
            await(logOutcome(waitForMs(announce("quick"), ms)));
            await(logOutcome(waitForMs(valueAfter(0, "yields"), ms)));
            await(logOutcome(waitForMs(tidy("slow", 10), ms)));
        }));
        assertLog("0 quick", "0 got quick", "0 threw TimeoutError", "10 slow cleaned up", "10 threw TimeoutError");
    }

    @Test
    void theClockStartsAtTheAwait() {
        loop.run(async(() -> {
            Coroutine<Void> timed = waitForMs(sleep(60), 5);
            await(sleepMs(100));
            await(logOutcome(timed));
        }));
        assertLog("105 threw TimeoutError");
    }

    @Test
    void worksInTheCleanupOfACancelledTask() {
        runCancelling(
                waitFor(
                        async(() -> {
                            try {
                                await(sleep(60));
                            } finally {
                                await(logOutcome(waitForMs(sleep(60), 10)));
                                await(logOutcome(waitForMs(valueAfter(1, "value"), 10)));
                            }
                        }),
                        60),
                5);
        assertLog("15 threw TimeoutError", "16 got value", "16 threw CancelledError");
    }

    @Test
    void aTimerThatIsNoLongerNeededIsRemoved() {
        Coroutine<Void> main = async(() -> {
            await(waitFor(sleepMs(1), 60));
            await(logOutcome(waitForMs(sleep(60), 1)));
            await(new Promise<Void>());
        });
        // Virtual time would jump to any timer that was left before it found the deadlock.
        assertThrows(IllegalStateException.class, () -> loop.run(main));
        assertThat(loop.time()).isEqualTo(Duration.ofMillis(2));
    }

    @Test
    void aCoroutineRunsInTheCallersTask() {
        loop.run(async(() -> {
            Task<?> inner = await(waitFor(async(() -> currentTask()), 1));
            assertThat(inner).isSameInstanceAs(currentTask());
        }));
    }
}
