package dev.fermata;

import org.jspecify.annotations.Nullable;

/**
 * Moves something that a library keeps for each thread, such as a logging context, in and out of tasks. Register one with
 * {@link TaskLocal#carry(ContextCarrier)}, or as a service for {@link java.util.ServiceLoader}.
 *
 * <p>Its methods are called around every step of every task, on any thread, so they must be quick. What they throw goes to
 * the loop's exception handler.
 *
 * @param <S> the type of a snapshot of the context
 */
public interface ContextCarrier<S extends @Nullable Object> {
    /** Returns this thread's context as it is now. Several tasks may share the snapshot, so it must not change later. */
    S capture();

    /** Makes a snapshot this thread's context. The call is left out if {@link #capture} has just returned that very object. */
    void install(S state);

    /** Whether its library is there. One that says no is left out, and costs nothing. By default true. */
    default boolean isAvailable() {
        return true;
    }

    /**
     * Gives this thread an empty context, for a task that must not inherit one. By default this does nothing, and the task
     * has what its loop's thread has between jobs.
     */
    default void clear() {}

    /**
     * Whether the code that gets the outcome of a task, such as a subscriber, runs in the context that the task was started
     * with. By default it has the thread's own.
     */
    default boolean appliesToSubscribers() {
        return false;
    }
}
