package dev.fermata.rules.scope;

import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.failed;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;

import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.TaskGroup;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.Scenario;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Rule U6. */
final class GroupCancelTest extends Scenario {
    /** Gives the task to a group, cancels that at 10 and 12 ms, and goes on with the rest of the body. */
    @Async
    private Coroutine<Void> cancelled(Coroutine<?> task, Function<TaskGroup, Coroutine<?>> rest) {
        try (TaskGroup group = TaskGroup.open()) {
            group.createTask(task);
            await(sleepMs(10));
            group.cancel();
            await(sleepMs(2));
            group.cancel();
            await(rest.apply(group));
            log("body ended");
        }
        return done();
    }

    @Test
    void theBodyGoesOnAndASecondCallDoesNotCutCleanup() {
        loop.run(logOutcome(cancelled(tidy("a", 5), group -> done())));
        assertLog("12 body ended", "15 a cleaned up", "15 got null");
    }

    @Test
    void aLaterTaskNeverRuns() {
        loop.run(logOutcome(cancelled(tidy("a", 1), group -> logOutcome(group.createTask(announce("b"))))));
        assertLog("11 a cleaned up", "12 threw CancelledError", "12 body ended", "12 got null");
    }

    @Test
    void aFailedCleanupStillFailsTheGroup() {
        loop.run(logOutcome(cancelled(messy(5, failure), group -> sleep(60))));
        assertLog("15 threw failure");
    }

    @Test
    void aFailureOfTheBodyDoesNotCancelAgain() {
        loop.run(logOutcome(cancelled(tidy("a", 5), group -> failed(failure))));
        assertLog("15 a cleaned up", "15 threw failure");
    }

    @Test
    void aCancelFromOutsideIsStillPassedOn() {
        runCancelling(cancelled(tidy("a", 50), group -> sleep(60)), 20);
        assertLog("20 threw CancelledError");
    }

    @Test
    void aCallInTheCleanupOfACancelledBodyIsTheOnlyCancel() {
        runCancelling(
                async(() -> {
                    try (TaskGroup group = TaskGroup.open()) {
                        group.createTask(tidy("a", 5));
                        try {
                            await(sleep(60));
                        } finally {
                            group.cancel();
                            await(sleepMs(1));
                        }
                    }
                }),
                10);
        assertLog("15 a cleaned up", "15 threw CancelledError");
    }

    @Test
    void aTaskCanCancelItsGroupWhileThatWaitsAndKeepItsResult() {
        loop.run(async(() -> {
            TaskGroup group = TaskGroup.open();
            Task<String> finder;
            try (group) {
                group.createTask(tidy("a", 5));
                finder = group.createTask(async(() -> {
                    await(sleepMs(10));
                    group.cancel();
                    return "found";
                }));
            }
            group.cancel();
            log(await(finder));
        }));
        assertLog("15 a cleaned up", "15 found");
    }
}
