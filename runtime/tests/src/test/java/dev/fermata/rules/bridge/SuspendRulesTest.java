package dev.fermata.rules.bridge;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.suspend;
import static dev.fermata.Asyncio.toThread;
import static dev.fermata.Asyncio.waitFor;
import static dev.fermata.Asyncio.waitForMs;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Asyncio;
import dev.fermata.Continuation;
import dev.fermata.Coroutine;
import dev.fermata.Promise;
import dev.fermata.Task;
import dev.fermata.rules.support.Scenario;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checks these rules.
 *
 * @see "Semantics: A continuation resumes once"
 */
final class SuspendRulesTest extends Scenario {
    private final AtomicReference<Continuation<String>> continuation = new AtomicReference<>();

    /** Waits for the test to use {@link #continuation}, and logs its onCancel. */
    private Coroutine<String> callback() {
        return suspend(started -> {
            continuation.set(started);
            Thread loopThread = Thread.currentThread();
            started.onCancel(
                    () -> log("stopped on the loop " + Thread.currentThread().equals(loopThread)));
        });
    }

    @Test
    void startRunsOnTheLoopsThreadWhenItIsAwaited() {
        Coroutine<Thread> madeElsewhere = CompletableFuture.supplyAsync(() -> Asyncio.<Thread>suspend(started -> {
                    log("started");
                    started.resume(Thread.currentThread());
                }))
                .join();
        Thread starter = loop.run(async(() -> {
            await(sleepMs(5));
            return await(madeElsewhere);
        }));
        assertLog("5 started");
        assertThat(starter).isSameInstanceAs(Thread.currentThread());
    }

    @Test
    void theAwaitThrowsWhatStartThrew() {
        Coroutine<String> refused = suspend(started -> {
            continuation.set(started);
            throw Scenario.<RuntimeException>unchecked(failure);
        });
        assertThat(assertThrows(IOException.class, () -> loop.run(refused))).isSameInstanceAs(failure);
        assertThat(continuation.get().resume("late")).isFalse();
    }

    @Test
    void anEndInsideStartDoesNotSuspend() {
        loop.run(async(() -> {
            createTask(announce("other"));
            await(logOutcome(suspend(started -> started.resume(null))));
            await(logOutcome(suspend(started -> started.fail(failure))));
            await(sleep(0));
        }));
        assertLog("0 got null", "0 threw failure", "0 other");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void onlyTheFirstResumeOrFailCounts(boolean resumeFirst) {
        loop.run(gather(logOutcome(callback()), after(5, () -> {
            Continuation<String> waiting = continuation.get();
            log(resumeFirst ? waiting.resume("first") : waiting.fail(failure));
            log(waiting.resume("second") + " " + waiting.fail(new IOException("second")));
        })));
        assertLog("5 true", "5 false false", resumeFirst ? "5 got first" : "5 threw failure");
    }

    @Test
    void ofTwoThreadsThatResumeExactlyOneWins() {
        loop.run(async(() -> {
            for (int round = 0; round < 300; round++) {
                Task<String> waiter = createTask(callback());
                await(sleep(0));
                List<Boolean> won = await(gather(
                        toThread(() -> continuation.get().resume("a")),
                        toThread(() -> continuation.get().resume("b"))));
                assertThat(won).containsExactly(true, false);
                assertThat(await(waiter)).isEqualTo(won.get(0) ? "a" : "b");
            }
        }));
    }

    @Test
    void aCancelRunsOnCancelOnceAndDoesNotWaitForTheCallback() {
        runCancelling(callback(), 5, 5, 6);
        assertLog("5 stopped on the loop true", "5 threw CancelledError");
        assertThat(continuation.get().resume("late")).isFalse();
        assertThat(continuation.get().fail(failure)).isFalse();
    }

    @Test
    void aCancelFromAnotherThreadRunsOnCancelOnTheLoop() {
        CompletableFuture<String> waiter = loop.submit(callback());
        loop.run(async(() -> {
            await(sleepMs(5));
            await(toThread(() -> waiter.cancel(true)));
            await(sleepMs(5));
        }));
        assertLog("5 stopped on the loop true");
    }

    @Test
    void aCancelAfterTheResumeDoesNotRunOnCancel() {
        loop.run(async(() -> {
            Task<String> waiter = createTask(callback());
            await(sleepMs(5));
            log(continuation.get().resume("overtaken"));
            waiter.cancel();
            await(logOutcome(waiter));
        }));
        assertLog("5 true", "5 threw CancelledError");
    }

    @Test
    void virtualTimeDoesNotWaitForACallback() {
        loop.run(logOutcome(waitFor(callback(), 60)));
        assertLog("60000 stopped on the loop true", "60000 threw TimeoutError");
    }

    @Test
    void aLoopThatWaitsOnlyForACallbackIsNotStuck() {
        Thread loopThread = Thread.currentThread();
        Thread resumer = new Thread(() -> {
            while (loopThread.isAlive()
                    && (continuation.get() == null || loopThread.getState() == Thread.State.RUNNABLE)) {
                Thread.onSpinWait();
            }
            continuation.get().resume("from afar");
        });
        resumer.setDaemon(true);
        resumer.start();
        assertThat(loop.run(callback())).isEqualTo("from afar");
    }

    @Test
    void aCancelledCallbackNoLongerHidesThatTheLoopIsStuck() {
        Coroutine<?> stuck = gather(gatherSettled(waitForMs(callback(), 5)), new Promise<>());
        assertThrows(IllegalStateException.class, () -> loop.run(stuck));
    }
}
