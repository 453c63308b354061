package dev.fermata.internal.primitive;

import dev.fermata.Awaitable;
import org.jspecify.annotations.Nullable;

/** A coroutine whose value has to be given back if it never reaches the user's code. */
public interface Discardable {
    /** Takes back the value that this coroutine ended with. Called at most once, on the loop's thread. */
    void discard(@Nullable Object value);

    /** Whether {@link #discard} may be called on any thread instead. */
    default boolean discardsAnywhere() {
        return false;
    }

    /** Whether discarding undoes all that it does, so that it need not go on behind a shield. */
    default boolean onlyTakes() {
        return false;
    }

    /** Called before it is awaited, by whoever may later {@link #discard} its value. */
    default void mayBeDiscarded() {}

    /** The awaitable, if it is one. A task is not, since others may await it too. */
    static @Nullable Discardable of(@Nullable Awaitable<?> source) {
        if (!(source instanceof Discardable discardable)) {
            return null;
        }
        discardable.mayBeDiscarded();
        return discardable;
    }
}
