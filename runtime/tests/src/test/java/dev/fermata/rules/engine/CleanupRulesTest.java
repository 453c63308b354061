package dev.fermata.rules.engine;

import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.emit;
import static dev.fermata.Asyncio.end;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.waitForMs;

import dev.fermata.AsyncCloseable;
import dev.fermata.AsyncIterator;
import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.TaskGroup;
import dev.fermata.Timeout;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.Scenario;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * One cancel never cuts cleanup.
 *
 * @see "Semantics: One cancel never cuts cleanup"
 */
@SuppressWarnings({"try", "UnusedVariable"}) // Resources are not named in their blocks.
final class CleanupRulesTest extends Scenario {
    @Async
    private Coroutine<String> workThenClean(String how) {
        switch (how) {
            case "finally" -> {
                try {
                    await(sleepMs(10));
                } finally {
                    await(sleepMs(10));
                    await(after(10, () -> log("cleaned")));
                }
            }
            case "closeAsync" -> {
                try (AsyncCloseable resource = thrown -> after(20, () -> log("cleaned"))) {
                    await(sleepMs(10));
                }
            }
            default -> {
                for (String item : awaitEach(slowToStop())) {
                    await(sleepMs(10));
                    break;
                }
            }
        }
        return result("worked");
    }

    @Async
    private AsyncIterator<String> slowToStop() {
        try {
            emit("item");
            return end();
        } finally {
            await(after(20, () -> log("cleaned")));
        }
    }

    @Async
    private Coroutine<String> thenSleep(Awaitable<String> work) {
        log(await(work));
        return valueAfter(100, "slept");
    }

    @ParameterizedTest
    @ValueSource(strings = {"finally", "closeAsync", "stop"})
    void theFirstCancelWaitsAndStrikesAtTheNextSuspension(String how) {
        runCancelling(thenSleep(workThenClean(how)), 15);
        assertLog("30 cleaned", "30 worked", "30 threw CancelledError");
    }

    @ParameterizedTest
    @ValueSource(strings = {"finally", "closeAsync", "stop"})
    void aFurtherOneInterrupts(String how) {
        runCancelling(thenSleep(workThenClean(how)), 15, 25);
        assertLog("25 threw CancelledError");
    }

    @ParameterizedTest
    @ValueSource(strings = {"finally", "closeAsync", "stop"})
    void aDeadlineWaitsToo(String how) {
        loop.run(logOutcome(waitForMs(thenSleep(workThenClean(how)), 15)));
        assertLog("30 cleaned", "30 worked", "30 threw TimeoutError");
    }

    @Test
    void aLoopThatSuspendsOnlyInCleanupStillEnds() {
        loop.run(logOutcome(waitForMs(
                async(() -> {
                    for (int round = 0; round < 1000; round++) {
                        try (AsyncCloseable resource = thrown -> sleepMs(10)) {
                            await(done());
                        } finally {
                            await(sleepMs(10));
                        }
                    }
                }),
                5)));
        assertLog("100 threw TimeoutError");
    }

    @Test
    void twoCancelsInOneTurnAreOne() {
        runCancelling(thenSleep(workThenClean("finally")), 15, 15);
        assertLog("30 cleaned", "30 worked", "30 threw CancelledError");
    }

    @Test
    void aDeadlineThatNeverStrikesStaysInsideItsScope() {
        loop.run(logOutcome(thenSleep(waitForMs(workThenClean("finally"), 15))));
        assertLog("30 cleaned", "30 worked", "130 got slept");
    }

    @Test
    void anEarlierTimeoutIsNotTheFirstCancel() {
        runCancelling(
                async(() -> {
                    await(gatherSettled(sleepMs(0)));
                    await(logOutcome(waitForMs(sleep(9), 0)));
                    return await(thenSleep(workThenClean("finally")));
                }),
                15);
        assertLog("0 threw TimeoutError", "30 cleaned", "30 worked", "30 threw CancelledError");
    }

    @Test
    void aCancelThatAnAwaitedTaskHeldBackIsNotLost() {
        runCancelling(async(() -> await(thenSleep(createTask(workThenClean("finally"))))), 15);
        assertLog("30 cleaned", "30 worked", "30 threw CancelledError");
    }

    @Test
    void theCleanupsOwnTimeoutWorks() {
        loop.run(logOutcome(async(() -> {
            try {
                log("working");
            } finally {
                try (var deadline = Timeout.after(0.005)) {
                    await(sleep(9));
                }
            }
        })));
        assertLog("0 working", "5 threw TimeoutError");
    }

    @Test
    @SuppressWarnings("UnnecessaryMethodReference") // It hides the group.
    void aGroupThatWaitsForItsTasksIsCancelledAlsoBehindAnotherResource() {
        runCancelling(
                async(() -> {
                    TaskGroup group = TaskGroup.open();
                    try (AsyncCloseable wrapper = group::closeAsync) {
                        group.createTask(tidy("child", 5));
                    }
                }),
                10);
        assertLog("15 child cleaned up", "15 threw CancelledError");
    }

    @Async
    private AsyncIterator<String> emitsInFinally() {
        try {
            await(sleepMs(1));
            return end();
        } finally {
            emit("summary");
        }
    }

    @Test
    void anEmitInAFinallyDoesNotProtectTheConsumer() {
        runCancelling(
                async(() -> {
                    for (String item : awaitEach(emitsInFinally())) {
                        await(sleep(9));
                    }
                }),
                10);
        assertLog("10 threw CancelledError");
    }

    @Test
    void aShutdownIsOneCancelAlsoIfAnOwnerSendsItAgain() {
        loop.run(async(() -> {
            Task<String> worker = createTask(tidy("worker", 20));
            createTask(async(() -> {
                try (var group = TaskGroup.open()) {
                    group.createTask(tidy("child", 10));
                    await(sleep(9));
                } finally {
                    worker.cancel();
                }
            }));
            await(sleepMs(5));
        }));
        assertLog("15 child cleaned up", "25 worker cleaned up");
    }

    @Test
    void aFutureThatHasEndedCancelsNothingMore() {
        loop.run(async(() -> {
            CompletableFuture<String> future = futureOf(tidy("method", 10));
            await(after(5, () -> future.cancel(true)));
            await(after(5, () -> future.cancel(true)));
            await(sleepMs(10));
        }));
        assertLog("15 method cleaned up");
    }
}
