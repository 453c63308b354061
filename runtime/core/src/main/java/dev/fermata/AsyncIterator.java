package dev.fermata;

import dev.fermata.internal.primitive.Finished;
import java.util.Optional;

/**
 * A sequence whose items may have to be awaited. An {@code @Async} method that returns one is a generator, and {@link
 * Asyncio#awaitEach} loops over one.
 *
 * @param <T> the type of its items, which are never null
 */
public interface AsyncIterator<T> {
    /** Returns the next item, or nothing at the end. */
    Coroutine<Optional<T>> next();

    /** Cleans up when the consumer leaves before the end. {@code awaitEach} calls it; by default it does nothing. */
    default Coroutine<Void> stop() {
        return Finished.withValue(null);
    }
}
