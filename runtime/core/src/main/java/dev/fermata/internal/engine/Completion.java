package dev.fermata.internal.engine;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * What a task and a promise share: an outcome that is set once, and those who wait for it. Other packages reach it
 * through {@link Completions}.
 */
public abstract class Completion extends Job {
    // A promise is NEW until it is done.
    static final byte NEW = 0;
    static final byte READY = 1;
    static final byte YIELDED = 2;
    static final byte RUNNING = 3;
    static final byte PARKED = 4;
    static final byte SUCCEEDED = 5;
    static final byte FAILED = 6;
    static final byte CANCELLED = 7;

    // What has become of a failure. They are bits, which keeps a task small.
    private static final byte DELIVERED = 1;
    private static final byte REPORTED = 2;
    private static final byte HELD = 4;

    byte status;

    /** The value or the failure. */
    @Nullable
    Object outcome;

    private @Nullable WaitList waiters;
    private byte fate;

    Completion() {}

    /** The scheduler that it belongs to. Null only for a promise that no loop has used. */
    abstract @Nullable Scheduler owner();

    /** The task or promise that users know it as. */
    abstract Object future();

    /** Takes a cancel from outside, and returns the wait that it must be passed on through, if any. */
    abstract @Nullable CancelRelay acceptCancel();

    /** Whether it is a task that a {@code CancelledError} has ended, though nobody cancelled it. That is a failure. */
    boolean hasStrayCancel() {
        return false;
    }

    private boolean hasFailed() {
        return status == FAILED || hasStrayCancel();
    }

    final boolean hasEnded() {
        return status >= SUCCEEDED;
    }

    final void checkThread() {
        Scheduler owner = owner();
        if (owner != null) {
            owner.checkThread();
        }
    }

    /** Refuses an await that could never end. */
    final void checkAwaitable() {
        checkThread();
        if (hasEnded()) {
            return;
        }
        Scheduler owner = requireNonNull(owner());
        if (owner.hasEnded()) {
            throw new IllegalStateException(
                    "This task or promise belongs to a loop that has ended. Make a new one on the running loop.");
        }
        if (status == RUNNING) {
            throw new IllegalStateException(
                    "A task can't await itself, since it would never end. Await it from another task.");
        }
    }

    final void addWaiter(Waiter waiter) {
        if (waiters == null) {
            waiters = new WaitList();
        }
        waiters.add(waiter);
    }

    final @Nullable Waiter firstWaiter() {
        return waiters == null ? null : waiters.first();
    }

    final void settle(byte ending, @Nullable Object result) {
        status = ending;
        outcome = result;
        WaitList waiting = waiters;
        if (waiting != null) {
            waiters = null;
            waiting.wakeAll();
        }
    }

    /** Notes that somebody has taken charge of the failure, so it doesn't count as unawaited. */
    final void markDelivered() {
        if (isHeld()) {
            requireNonNull(owner()).loose.forget(future());
        }
        fate = (byte) ((fate | DELIVERED) & ~HELD);
    }

    /** If it has failed, puts the report off for as long as somebody may yet come for the failure. */
    final void holdFailure(@Nullable Scheduler owner) {
        Throwable failure = failure();
        if (hasFailed() && fate == 0 && owner != null && !owner.hasEnded()) {
            fate = HELD;
            String message = unawaited();
            owner.loose.watch(future(), future -> owner.hooks.report(message, failure, future));
        }
    }

    final boolean isUnseenFailure() {
        return hasFailed() && (fate & ~HELD) == 0;
    }

    /** Undoes {@link #holdFailure}. As after any failure, the tasks that are ready get a turn before the report. */
    final void releaseFailure() {
        Scheduler owner = requireNonNull(owner());
        owner.loose.forget(future());
        fate &= ~HELD;
        if (next == null) {
            owner.enqueue(this);
        }
    }

    final boolean isHeld() {
        return (fate & HELD) != 0;
    }

    final @Nullable Throwable failure() {
        return status > SUCCEEDED ? (Throwable) outcome : null;
    }

    /** Hands the failure to the exception handler, unless that was done before. */
    final void report(String message) {
        if (hasFailed() && (fate & REPORTED) == 0) {
            markDelivered();
            fate |= REPORTED;
            requireNonNull(owner()).hooks.report(message, requireNonNull(failure()), future());
        }
    }

    final void reportIfUnawaited() {
        if (fate == 0 && hasFailed()) {
            report(unawaited());
        }
    }

    private String unawaited() {
        return future() + " failed and nobody awaited it";
    }
}
