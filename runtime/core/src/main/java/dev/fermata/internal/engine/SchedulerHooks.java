package dev.fermata.internal.engine;

import org.jspecify.annotations.Nullable;

/** What a scheduler needs from the layers above it. Only {@link #newCancellation} and {@link #stuckAt} may throw. */
public interface SchedulerHooks {
    /** Where a failure is when it is traced. */
    enum Origin {
        /** In the step that is running. */
        RUNNING_STEP,
        /** It has come out of the fiber's innermost linked frame, and may have been made before a suspension. */
        ENDED_FRAME,
        /** A waiter has thrown it, and the innermost frame has yet to get it. */
        RESUME
    }

    /** Makes the error that a cancel throws, with the place where the fiber waits. */
    Throwable newCancellation(@Nullable Fiber waiting);

    boolean isCancellation(Throwable failure);

    /** Puts the fiber's chain of awaits into the failure's stack trace. */
    void trace(Throwable failure, Fiber fiber, Origin origin);

    /** Where the fiber is waiting, beginning in the tasks that it waits for. */
    StackTraceElement[] stuckAt(Fiber fiber);

    /** Reports what is suppressed on the cancellation that ended a task. */
    void reportSuppressed(Throwable cancellation, Object task);

    /** Hands the exception handler a failure, or a warning, and the task or promise that it concerns. */
    void report(String message, @Nullable Throwable failure, @Nullable Object future);

    /** There is a context to carry now. It may have come in the step that the given fiber has just had. */
    void startCarrying(@Nullable Fiber justRan);

    /** The loop has been given a driver. */
    void started();

    /** A cheap moment to see whether JMX or JFR has been turned on. Safe from any thread. */
    void lookForMonitors();

    /** The loop has ended, for this reason if it was not meant to. */
    void ended(@Nullable Throwable reason);
}
