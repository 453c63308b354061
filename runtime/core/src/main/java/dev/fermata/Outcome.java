package dev.fermata;

import org.jspecify.annotations.Nullable;

/**
 * How an awaitable ended.
 *
 * @param <T> the type of its value
 */
public sealed interface Outcome<T extends @Nullable Object> {
    /**
     * It returned a value.
     *
     * @param value the value, which may be null
     * @param <T> the type of the value
     */
    record Success<T extends @Nullable Object>(T value) implements Outcome<T> {}

    /**
     * It threw.
     *
     * @param exception what it threw: a {@link CancelledError} if it was cancelled
     * @param <T> the type of the value that it would have returned
     */
    record Failure<T extends @Nullable Object>(Throwable exception) implements Outcome<T> {}
}
