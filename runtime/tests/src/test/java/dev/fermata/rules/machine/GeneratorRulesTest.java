package dev.fermata.rules.machine;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.emit;
import static dev.fermata.Asyncio.end;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.toThread;
import static dev.fermata.Asyncio.waitFor;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.AsyncCloseable;
import dev.fermata.AsyncIterator;
import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.Scenario;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/**
 * Generators and users' own async resources.
 *
 * @see "Semantics: A return awaits what it is given"
 * @see "Semantics: A stack trace shows the awaiting callers"
 * @see "Semantics: A generator runs only for its consumer"
 * @see "Semantics: A generator that is cut off or left cleans up"
 */
final class GeneratorRulesTest extends Scenario {
    @Async
    private AsyncIterator<Integer> numbers(boolean cleanupFails) throws IOException {
        try {
            for (int i = 1; i <= 2; i++) {
                await(sleepMs(10));
                log("making " + i);
                emit(i);
            }
            return end();
        } finally {
            await(sleepMs(100));
            log("closed");
            failIf(cleanupFails);
        }
    }

    private void failIf(boolean fails) throws IOException {
        if (fails) {
            throw failure;
        }
    }

    @Async
    private Coroutine<Void> consume(AsyncIterator<Integer> items, int last) {
        for (int item : awaitEach(items)) {
            log("using " + item);
            await(sleepMs(1000));
            if (item == last) {
                break;
            }
        }
        return done();
    }

    @Test
    void runsOnlyAsFarAsItsConsumerAsks() throws IOException {
        loop.run(logOutcome(consume(numbers(false), 0)));
        assertLog("10 making 1", "10 using 1", "1020 making 2", "1020 using 2", "2120 closed", "2120 got null");
    }

    @Test
    void leavingEarlyRunsItsFinallyFirst() throws IOException {
        loop.run(logOutcome(consume(numbers(false), 1)));
        assertLog("10 making 1", "10 using 1", "1110 closed", "1110 got null");
    }

    @Test
    void aCancelledConsumerStopsIt() throws IOException {
        runCancelling(consume(numbers(false), 0), 500);
        assertLog("10 making 1", "10 using 1", "600 closed", "600 threw CancelledError");
    }

    @Test
    void aCancelDuringTheStopIsNotLost() throws IOException {
        runCancelling(waitFor(consume(numbers(false), 1), 60), 1050);
        assertLog("10 making 1", "10 using 1", "1110 closed", "1110 threw CancelledError");
    }

    @Test
    void aFailedCleanupIsThrown() throws IOException {
        loop.run(logOutcome(consume(numbers(true), 1)));
        assertLog("10 making 1", "10 using 1", "1110 closed", "1110 threw failure");
    }

    @Test
    void aFailedCleanupIsSuppressedOnTheConsumersOwnFailure() {
        ArithmeticException thrown = assertThrows(
                ArithmeticException.class,
                () -> loop.run(async(() -> {
                    for (int item : awaitEach(numbers(true))) {
                        throw new ArithmeticException("at " + item);
                    }
                })));
        assertThat(thrown.getSuppressed()).asList().containsExactly(failure);
    }

    @Test
    void stoppedBeforeItsFirstItemItNeverStarts() throws IOException {
        AsyncIterator<Integer> items = numbers(false);
        loop.run(async(() -> {
            await(items.stop());
            log(await(items.next()));
        }));
        assertLog("0 Optional.empty");
    }

    @Async
    private AsyncIterator<Integer> zeroThenNumbers() throws IOException {
        emit(0);
        return numbers(false);
    }

    @Test
    void returningAnotherIteratorEmitsItsItems() throws IOException {
        loop.run(consume(zeroThenNumbers(), 1));
        assertLog("0 using 0", "1010 making 1", "1010 using 1", "2110 closed");
    }

    @Async
    @SuppressWarnings("swallowed-cancellation")
    private AsyncIterator<Integer> stubborn() {
        try {
            emit(1);
        } catch (CancelledError e) {
            emit(2);
        } finally {
            log("closed");
        }
        return end();
    }

    @Test
    void emittingAfterTheConsumerHasLeftIsRefused() {
        loop.run(logOutcome(consume(stubborn(), 1)));
        assertLog("0 using 1", "1000 closed", "1000 threw IllegalStateException");
    }

    @Test
    void aSecondConsumerIsRefusedAndTheFirstGoesOn() throws IOException {
        AsyncIterator<Integer> items = numbers(false);
        loop.run(async(() -> {
            createTask(logOutcome(items.next()));
            await(logOutcome(items.next()));
            await(items.stop());
        }));
        assertLog("0 threw IllegalStateException", "10 making 1", "10 got Optional[1]", "110 closed");
    }

    @Test
    void aTraceShowsTheGeneratorAndThenItsConsumer() {
        IOException thrown = assertThrows(IOException.class, () -> loop.run(consume(failing(), 0)));
        assertThat(Arrays.stream(thrown.getStackTrace())
                        .map(StackTraceElement::getMethodName)
                        .limit(2))
                .containsExactly("failing", "consume")
                .inOrder();
    }

    @Async
    private static AsyncIterator<Integer> failing() throws IOException {
        await(sleepMs(1));
        throw new IOException();
    }

    private AsyncCloseable resource(String name, boolean fails) {
        return thrown -> async(() -> {
            await(sleepMs(10));
            log(name + " saw " + (thrown == null ? "nothing" : describe(thrown)));
            failIf(fails);
        });
    }

    @Test
    @SuppressWarnings("try")
    void anAsyncResourceSeesTheFailureAndMayReplaceIt() {
        loop.run(logOutcome(async(() -> {
            try (var outer = resource("outer", false);
                    var inner = resource("inner", true)) {
                throw new ArithmeticException();
            }
        })));
        assertLog("10 inner saw ArithmeticException", "20 outer saw failure", "20 threw failure");
    }

    @Test
    void theLoopsEndLetsTheCleanupOfACollectedGeneratorFinish() {
        AtomicBoolean cleaning = new AtomicBoolean();
        loop.run(async(() -> {
            await(slowToCleanUp(cleaning).next());
            while (!cleaning.get()) {
                System.gc();
                await(toThread(() -> 0));
            }
        }));
        assertLog("5 cleaned up");
    }

    @Async
    private AsyncIterator<Integer> slowToCleanUp(AtomicBoolean cleaning) {
        try {
            emit(1);
            return end();
        } finally {
            cleaning.set(true);
            await(gather(sleepMs(5)));
            log("cleaned up");
        }
    }
}
