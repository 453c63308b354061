package dev.fermata.rules.loop;

import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.sleep;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.adapter.Launch;
import dev.fermata.rules.support.Scenario;
import org.junit.jupiter.api.Test;

final class LaunchTest extends Scenario {
    private void launch(Coroutine<String> work, long cancelAt) {
        loop.run(async(() -> {
            Launch<String> launch = new Launch<>(outcome ->
                    log(outcome instanceof Outcome.Failure<String> failed ? describe(failed.exception()) : outcome));
            if (cancelAt < 0) {
                launch.cancel();
            }
            launch.start(() -> work);
            assertThrows(IllegalStateException.class, () -> launch.start(() -> work));
            await(after(cancelAt, launch::cancel));
            await(after(1, launch::cancel));
            await(sleep(1));
        }));
    }

    @Test
    void aFailureIsPassedOnAsItself() {
        launch(failAfter(5, failure), 10);
        assertLog("5 failure");
    }

    @Test
    void aCancelIsPassedOnAfterTheCleanupWhichARepeatLeavesAlone() {
        launch(tidy("work", 5), 10);
        assertLog("15 work cleaned up", "15 CancellationException");
    }

    @Test
    void afterAnEarlyCancelTheBodyNeverRuns() {
        launch(announce("ran"), -1);
        assertLog("0 CancellationException");
    }

    @Test
    void aValueThatComesAfterTheCancelIsPassedOn() {
        launch(stubborn(5), 10);
        assertLog("15 Success[value=survived]");
    }

    @Test
    void aFailureThatComesAfterTheCancelIsReported() {
        launch(messy(5, failure), 10);
        assertLog("15 reported failure", "15 CancellationException");
    }

    @Test
    void itEndsEvenIfItsLoopHasEndedBeforeItStarts() {
        Launch<String> launch = loop.run(async(() ->
                new Launch<String>(outcome -> log(describe(((Outcome.Failure<String>) outcome).exception())))));
        launch.start(() -> announce("ran"));
        assertLog("0 CancellationException");
    }
}
