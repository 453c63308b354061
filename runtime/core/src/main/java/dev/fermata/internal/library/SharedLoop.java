package dev.fermata.internal.library;

import static dev.fermata.Asyncio.sleep;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.internal.driver.Uninterrupted;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Inbox;
import dev.fermata.internal.engine.Scheduler;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Starts the async methods that return a future: on the running loop, or else on a daemon loop that all share. */
public final class SharedLoop {
    private static @Nullable LoopHost shared;

    private SharedLoop() {}

    public static <T extends @Nullable Object> CompletableFuture<T> start(Coroutine<T> coroutine) {
        Fibers.claim(coroutine, 1);
        Scheduler running = Scheduler.running();
        CompletableFuture<T> future = running == null ? null : Submission.start(LoopHost.of(running), coroutine, true);
        while (future == null) {
            future = Submission.start(host(), coroutine, false);
        }
        return future;
    }

    /** A task can shut the shared loop down, and the next call then starts another. */
    private static synchronized LoopHost host() {
        if (shared == null || !shared.scheduler.inbox.accepts(Inbox.TASK)) {
            Loop loop = Loop.create();
            LoopHost host = Access.get().hostOf(loop);
            Uninterrupted.install(host.scheduler);
            Thread thread = new Thread(null, () -> keepRunning(loop), "fermata-shared-loop", 0, false);
            thread.setDaemon(true);
            thread.start();
            shared = host;
        }
        return shared;
    }

    private static void keepRunning(Loop loop) {
        try {
            loop.run(sleep(Double.POSITIVE_INFINITY));
        } catch (CancelledError shutDown) {
            // That is its normal end.
        }
    }
}
