package dev.fermata.internal.scope;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.TimeoutError;
import dev.fermata.internal.engine.CancelScope;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.primitive.ApiAccess;
import dev.fermata.internal.primitive.Finished;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What a cancel scope with a deadline makes of the way that its work ended. */
public final class Deadline {
    private Deadline() {}

    /** A cancellation that comes out of a closed scope is a timeout, if that scope alone caused it. */
    public static Throwable explain(CancelledError cancel, CancelScope scope, long nanos) {
        StackTraceElement[] waitingAt = scope.cancelledAt();
        if (waitingAt == null || scope.isCancelledFromOutside()) {
            return cancel;
        }
        TimeoutError timeout = new TimeoutError("Timed out after " + TimeUnit.NANOSECONDS.toMillis(nanos) + " ms");
        timeout.setStackTrace(waitingAt);
        ApiAccess.get().takeSuppressed(cancel).forEach(timeout::addSuppressed);
        return timeout;
    }

    /** Closes the scope of a block, and returns what its {@code try} must throw in place of the block's failure, if any. */
    public static Coroutine<Void> leave(CancelScope scope, long nanos, @Nullable Throwable failure) {
        scope.closeChecked();
        if (failure instanceof CancelledError cancel) {
            return Finished.withFailure(explain(cancel, scope, nanos));
        }
        if (!scope.isCancelledFromOutside()) {
            return Finished.withValue(null);
        }
        if (failure != null) {
            Fibers.report(scope.fiber(), "The block of a Timeout failed while it was cancelled", failure);
        }
        return Finished.withFailure(Fibers.newCancellation(scope.fiber()));
    }
}
