package dev.fermata;

import org.jspecify.annotations.Nullable;

/**
 * A lambda that gives the work to await for an item, and may throw. It is not async code itself: have it call an
 * {@code @Async} method, or {@link Asyncio#async(java.util.concurrent.Callable) async}.
 *
 * @param <T> the type of the item
 * @param <R> the type of the work's value
 */
@FunctionalInterface
public interface AsyncFunction<T extends @Nullable Object, R> {
    /** Returns the work for the item. */
    Awaitable<? extends R> apply(T item) throws Exception;
}
