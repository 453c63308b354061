package dev.fermata;

import org.jspecify.annotations.Nullable;

/** A resource whose closing may await. In async code, try-with-resources awaits {@link #closeAsync}. */
public interface AsyncCloseable extends AutoCloseable {
    /**
     * Closes it. If this ends normally, the body's failure goes on; what it throws replaces that failure.
     *
     * @param failure what the body of the {@code try} threw, or null
     */
    Coroutine<Void> closeAsync(@Nullable Throwable failure);

    /**
     * Only here so that javac accepts the resource.
     *
     * @throws IllegalStateException always, unless it is overridden
     */
    @Override
    default void close() {
        throw new IllegalStateException(
                getClass().getName() + " has to be awaited to close. Use it in try-with-resources"
                        + " in async code that Fermata's processor has rewritten, and don't declare it as a plain AutoCloseable.");
    }
}
