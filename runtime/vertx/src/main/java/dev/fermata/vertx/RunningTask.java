package dev.fermata.vertx;

import dev.fermata.Asyncio;
import dev.fermata.Task;
import dev.fermata.adapter.Adapters;
import org.jspecify.annotations.Nullable;

/** Tells which task calls, for methods that plain code may call too. */
final class RunningTask {
    private RunningTask() {}

    static @Nullable Task<?> orNull() {
        try {
            return Adapters.isLoopThread() ? Asyncio.currentTask() : null;
        } catch (IllegalStateException inCallback) {
            return null;
        }
    }
}
