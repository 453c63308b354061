package dev.fermata.internal.machine;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.failed;

import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.InCleanup;
import dev.fermata.internal.primitive.Failures;
import org.jspecify.annotations.Nullable;

/** Awaits the close of a resource or an iterator as cleanup. */
final class ResourceClose {
    private ResourceClose() {}

    @Async
    static Coroutine<Void> of(Awaitable<Void> closing, @Nullable Throwable failure) {
        Fiber fiber = Fibers.current();
        InCleanup.begin(fiber, failure);
        try {
            await(closing);
        } catch (Throwable thrown) {
            InCleanup.noteThrown(fiber);
            InCleanup.end(fiber);
            throw thrown;
        }
        Throwable overdue = InCleanup.end(fiber);
        return overdue == null ? done() : failed(Failures.keeping(overdue, failure));
    }
}
