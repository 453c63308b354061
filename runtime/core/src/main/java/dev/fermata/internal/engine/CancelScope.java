package dev.fermata.internal.engine;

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
    final int level;

    /** An enclosing scope. All those between it and this one already know of a cancel from outside. */
    private @Nullable CancelScope nextToTell;

    private StackTraceElement @Nullable [] cancelledAt;
    private @Nullable Runnable ifForgotten;
    private boolean cancelledFromOutside;
    private boolean closed;
    private boolean queued;

    /** Whether the deadline has passed. It can be moved while the scope waits in the ready queue. */
    private boolean due;

    private boolean hasExpired;

    /** Opens a scope in the running fiber. */
    public CancelScope(Fiber fiber) {
        this.fiber = fiber;
        parent = fiber.scope();
        nextToTell = parent;
        level = (parent == null ? OUTSIDE_ALL : parent.level) + 1;
        fiber.details().scope = this;
    }

    /** Sets or moves the deadline. Even with zero, the work runs to its next suspension. */
    public void cancelAfter(long nanos) {
        fiber.scheduler.timers.remove(this);
        due = false;
        if (nanos == 0) {
            timerFired();
        } else {
            fiber.scheduler.setTimer(this, nanos);
        }
    }

    /** Sets the deadline to a time of the loop's clock. */
    public void cancelAt(long time) {
        if (time <= fiber.scheduler.clock.now()) {
            timerFired();
        } else if (time != Nanos.FOREVER) {
            fiber.scheduler.timers.add(this, time);
        }
    }

    /** Whether its deadline has passed while it was open, even if a cancel from further out came first. */
    public boolean hasExpired() {
        return hasExpired;
    }

    /** Whether a cancel of its own, and no other, has reached the work. */
    public boolean isOnlyCanceller() {
        return cancelledAt != null && !cancelledFromOutside;
    }

    /** Has its cancel strike again, at the next suspension inside it. */
    public void cancelAgainLater() {
        fiber.cleanups().hold(level, fiber.scheduler);
    }

    /** As {@link #cancelAfter}, for a caller that may be outside the fiber. */
    public void reschedule(long nanos) {
        fiber.scheduler.checkThread();
        cancelAfter(nanos);
        fiber.scheduler.wakeIfResting();
    }

    /** Cancels the work, which must not be running, unless it is closed or already unwinding. */
    public void cancelNow() {
        if (!closed && !cancelledFromOutside && cancelledAt == null) {
            cancelledAt = fiber.scheduler.hooks.stuckAt(fiber);
            fiber.details().scopesFired++;
            fiber.scheduler.canceller.cancelScope(fiber, level);
        }
    }

    /** Closes it and removes its timer. */
    public void close() {
        Fiber.Details open = fiber.details();
        if (cancelledAt != null && !closed) {
            open.scopesFired--;
        }
        if (open.cleanups != null && open.cleanups.due() < level) {
            // A cancel from further out that cleanup has held back strikes here at the latest.
            fiber.noteStrike(open.cleanups.due());
        } else if (open.cleanups != null) {
            open.cleanups.dropFrom(level);
        }
        closed = true;
        fiber.scheduler.timers.remove(this);
        while (open.scope != null && open.scope.closed) {
            open.scope = open.scope.parent;
        }
    }

    /** Sets what to do if the fiber ends with this scope still open. */
    public void ifForgotten(Runnable action) {
        ifForgotten = action;
    }

    void closeForgotten() {
        close();
        if (ifForgotten != null) {
            ifForgotten.run();
        }
    }

    /** As {@link #close}, for a scope whose closing is up to the user. */
    public void closeChecked() {
        if (closed || !fiber.scheduler.isOnThisThread() || fiber.status != Completion.RUNNING) {
            throw new IllegalStateException(
                    "A Timeout or TaskGroup must be closed once, by the task that opened it. Use try-with-resources.");
        }
        close();
    }

    public boolean isClosed() {
        return closed;
    }

    public Fiber fiber() {
        return fiber;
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
    void timerFired() {
        due = true;
        if (!queued) {
            queued = true;
            fiber.scheduler.enqueue(this);
        }
    }

    @Override
    void run() {
        queued = false;
        if (due) {
            hasExpired |= !closed;
            cancelNow();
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
