package dev.fermata.internal.scope;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;

import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.primitive.Failures;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Cancels awaitables, started or not, and waits for them. Their failures are reported and their values given back. */
final class CancelAll<T extends @Nullable Object> extends ConcurrentOperation<T> {
    CancelAll(List<? extends Awaitable<?>> all) {
        super(all);
    }

    @Async
    @Override
    protected Coroutine<T> run() {
        Children children = new Children(Fibers.current(), "a cleanup");
        start(children);
        children.unwind(null);
        await(join(children));
        discardAllBut(-1, children);
        children.leave(null);
        return result(Unchecked.<T>cast(null));
    }

    /** For an operation whose task was cancelled before it started, and which must not start what it was given. */
    @Async
    static <T extends @Nullable Object> Coroutine<T> inPlaceOf(Awaitable<T> awaitable) {
        await(new CancelAll<T>(List.of(awaitable)));
        throw Failures.cancellation();
    }
}
