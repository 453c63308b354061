package dev.fermata.internal.machine;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;

import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.primitive.Discardable;
import org.jspecify.annotations.Nullable;

/** A value on its way up through {@link PassingMachine}s, and its source. */
final class PassedValue implements Discardable {
    private @Nullable Discardable source;
    private @Nullable Object value;

    @Async
    <V extends @Nullable Object> Coroutine<V> from(Awaitable<V> awaitable, Discardable discardable) {
        V taken = await(awaitable);
        source = discardable;
        value = taken;
        return result(taken);
    }

    /** The source gets its own value back, even if a block on the way has returned another in its place. */
    @Override
    public void discard(@Nullable Object dropped) {
        Discardable once = source;
        source = null;
        if (once != null) {
            once.discard(value);
        }
    }

    @Override
    public boolean discardsAnywhere() {
        return source == null || source.discardsAnywhere();
    }
}
