package dev.fermata.rules.driver;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Coroutine;
import dev.fermata.KeyboardInterrupt;
import dev.fermata.rules.support.Scenario;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: Ctrl-C cancels main"
 */
final class ThreadInterruptRulesTest extends Scenario {
    private static void interruptAfter(long ms) {
        createTask(after(ms, Thread.currentThread()::interrupt));
    }

    private KeyboardInterrupt runInterrupted(Coroutine<?> main) {
        KeyboardInterrupt thrown = assertThrows(KeyboardInterrupt.class, () -> loop.run(main));
        assertThat(Thread.interrupted()).isTrue();
        return thrown;
    }

    @Test
    void mainCleansUpThenTheRestAndTheFlagStaysSet() {
        runInterrupted(async(() -> {
            createTask(tidy("background", 1));
            interruptAfter(5);
            await(tidy("main", 10));
        }));
        assertLog("15 main cleaned up", "16 background cleaned up");
    }

    @Test
    void runThrowsEvenIfMainSwallowedTheCancel() {
        runInterrupted(async(() -> {
            interruptAfter(5);
            log(await(stubborn(10)));
        }));
        assertLog("15 survived");
    }

    @Test
    void aFailureOfMainsCleanupIsSuppressed() {
        KeyboardInterrupt thrown = runInterrupted(async(() -> {
            interruptAfter(5);
            await(messy(10, failure));
        }));
        assertThat(thrown.getSuppressed()).asList().containsExactly(failure);
        assertLog();
    }

    @Test
    void anInterruptBeforeTheRunKeepsMainFromStarting() {
        Thread.currentThread().interrupt();
        runInterrupted(announce("never"));
        assertLog();
    }

    @Test
    void aSecondInterruptGivesUpOnTheCleanup() {
        runInterrupted(async(() -> {
            interruptAfter(5);
            interruptAfter(8);
            await(tidy("never", 10));
        }));
        assertThat(loop.time()).isEqualTo(Duration.ofMillis(8));
        assertLog();
    }
}
