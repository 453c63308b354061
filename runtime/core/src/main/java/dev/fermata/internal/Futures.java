package dev.fermata.internal;

import dev.fermata.Asyncio;
import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.KeyboardInterrupt;
import dev.fermata.Loop;
import dev.fermata.internal.engine.Scheduler;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Starts the async methods that return a future: on the running loop, or else on a shared one. */
final class Futures {
    private static @Nullable Loop shared;

    private Futures() {}

    static <T extends @Nullable Object> CompletableFuture<T> start(Coroutine<T> coroutine) {
        return (Scheduler.running() != null ? Asyncio.getEventLoop() : sharedLoop()).submit(coroutine);
    }

    private static synchronized Loop sharedLoop() {
        if (shared == null) {
            Loop loop = Loop.create();
            Thread thread = new Thread(null, () -> keepRunning(loop), "fermata-shared-loop", 0, false);
            thread.setDaemon(true);
            thread.start();
            shared = loop;
        }
        return shared;
    }

    private static void keepRunning(Loop loop) {
        try {
            loop.run(Asyncio.sleep(Double.POSITIVE_INFINITY));
        } catch (CancelledError | KeyboardInterrupt stopped) {
            // It was shut down or interrupted. The next call starts another.
        } finally {
            forgetSharedLoop();
        }
    }

    private static synchronized void forgetSharedLoop() {
        shared = null;
    }
}
