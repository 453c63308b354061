package dev.fermata.engine;

import org.jspecify.annotations.Nullable;

/**
 * A stretch of one fiber's work that can be cancelled on its own. Scopes nest. Each knows whether it cancelled the
 * work itself and whether a cancel came from further out, so its owner can turn the first into an outcome and must
 * pass the second on.
 */
public final class CancelScope extends Job {
    /** The level of a cancel of the whole task. */
    static final int OUTSIDE_ALL = 0;

    private final Fiber fiber;
    private final @Nullable CancelScope parent;
    private final int level;

    /** An enclosing scope. All those between it and this one already know of a cancel from outside. */
    private @Nullable CancelScope nextToTell;

    private StackTraceElement @Nullable [] cancelledAt;
    private boolean cancelledFromOutside;
    private boolean closed;

    /** Opens a scope in the running fiber. */
    public CancelScope(Fiber fiber) {
        this.fiber = fiber;
        parent = fiber.scope;
        nextToTell = parent;
        level = (parent == null ? OUTSIDE_ALL : parent.level) + 1;
        fiber.scope = this;
    }

    /** Sets the deadline. Even with zero, the work runs to its next suspension. Call it at most once. */
    public void cancelAfter(long nanos) {
        fiber.scheduler.schedule(this, nanos);
    }

    /** Closes the innermost scope, which must be this one, and removes its timer. */
    public void close() {
        closed = true;
        fiber.scope = parent;
        fiber.scheduler.timers.remove(this);
    }

    /** Where the work was waiting when this scope cancelled it, or null if it didn't. */
    public StackTraceElement @Nullable [] cancelledAt() {
        return cancelledAt;
    }

    /** Whether the task, or an enclosing scope, was cancelled while this one was open. */
    public boolean isCancelledFromOutside() {
        return cancelledFromOutside;
    }

    /** The deadline takes its turn in the ready queue, so work that was woken in time gets to run first. */
    @Override
    void run() {
        if (!closed && !cancelledFromOutside) {
            cancelledAt = AsyncTraces.waitingAtEndOfJoins(fiber);
            fiber.scheduler.canceller.cancelScope(fiber, level);
        }
    }

    /** Tells this scope, the innermost, and those around it of a cancel from the given level. */
    void noteCancelFrom(int source) {
        CancelScope scope = this;
        while (scope != null && scope.level > source) {
            scope.cancelledFromOutside = true;
            scope = scope.nextToTell;
        }
        if (level > source) {
            nextToTell = scope;
        }
    }
}
