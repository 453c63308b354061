package dev.fermata.rules.bridge;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.rules.support.OtherLoop.get;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.OtherLoop;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Work on another loop is cancelled as often as it would be on the caller's, however the threads fall.
 *
 * @see "Semantics: A cancel strikes at the next await"
 * @see "Semantics: A further cancel interrupts cleanup"
 * @see "Semantics: A run ends after all its tasks"
 */
final class CallCancelRulesTest {
    private final OtherLoop caller = new OtherLoop();
    private final OtherLoop called = new OtherLoop();
    private final CompletableFuture<Void> cleaningUp = new CompletableFuture<>();

    /** What the cleanup awaits, so a further cancel cancels it. */
    private final CompletableFuture<Void> cleanup = new CompletableFuture<>();

    private final CompletableFuture<Void> cleanupLeft = new CompletableFuture<>();

    @AfterEach
    void endLoops() {
        cleanup.complete(null);
        caller.close();
        called.close();
    }

    @Async
    private Coroutine<Void> work() {
        try {
            await(sleep(3600.0));
        } finally {
            cleaningUp.complete(null);
            try {
                await(Asyncio.owned(cleanup));
            } finally {
                cleanupLeft.complete(null);
            }
        }
        return done();
    }

    private Task<?> started(Coroutine<?> call) {
        Task<?> task = get(caller.start(async(() -> createTask(call))));
        caller.flush();
        caller.flush();
        called.flush();
        return task;
    }

    @Test
    void severalCancelsInOneTurnOfTheCallerThrowOnce() {
        Task<?> task = started(called.loop.call(work()));
        get(caller.host.submit(() -> {
            task.cancel();
            get(cleaningUp);
            task.cancel();
        }));
        called.flush();
        assertThat(cleanup.isCancelled()).isFalse();
    }

    @Test
    void aLaterCancelInterruptsTheCleanupThoughTheCallersLoopWasIdle() {
        Task<?> task = started(gather(called.loop.call(work())));
        get(caller.host.submit(task::cancel));
        get(cleaningUp);
        get(caller.host.submit(task::cancel));
        get(cleanupLeft);
        assertThat(cleanup.isCancelled()).isTrue();
    }

    @Test
    void twoLoopsThatEndTogetherCancelTheWorkOnce() {
        started(gather(called.loop.call(work())));
        var unused = called.loop.shutdown();
        get(cleaningUp);
        Future<Void> ended = caller.loop.shutdown();
        for (OtherLoop loop : new OtherLoop[] {caller, caller, called, called}) {
            get(loop.host.submit(() -> null));
        }
        assertThat(cleanup.complete(null)).isTrue();
        get(ended);
    }
}
