package dev.fermata;

import dev.fermata.internal.engine.CancelScope;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Thrown when a deadline has cancelled some work and it has cleaned up. The stack trace shows where it was waiting. */
public class TimeoutError extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Makes one with no message. */
    public TimeoutError() {}

    /** Makes one with a message. */
    public TimeoutError(@Nullable String message) {
        super(message);
    }

    /** What a cancellation that comes out of a closed scope turns into: a timeout, if that scope alone caused it. */
    static Throwable ifDeadlineCaused(CancelledError cancel, CancelScope scope, long nanos) {
        StackTraceElement[] waitingAt = scope.cancelledAt();
        if (waitingAt == null || scope.isCancelledFromOutside()) {
            return cancel;
        }
        TimeoutError timeout = new TimeoutError("Timed out after " + TimeUnit.NANOSECONDS.toMillis(nanos) + " ms");
        timeout.setStackTrace(waitingAt);
        cancel.takeSuppressed().forEach(timeout::addSuppressed);
        return timeout;
    }
}
