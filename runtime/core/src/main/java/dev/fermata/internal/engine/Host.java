package dev.fermata.internal.engine;

import org.jspecify.annotations.Nullable;

/** What a scheduler needs from the API above it: its exception types and its exception handler. */
public interface Host {
    /** Makes the error that a cancel throws, without walking the Java stack. */
    Throwable newCancellation();

    /** Makes the error that ends an interrupted run. */
    Throwable newInterruption();

    boolean isCancellation(Throwable failure);

    /** Reports what is suppressed on the cancellation that ended a task. */
    void reportSuppressed(Throwable cancellation, Object task);

    /** Hands the exception handler a failure, or a warning, and the task or promise that it concerns. */
    void report(String message, @Nullable Throwable failure, @Nullable Object future);
}
