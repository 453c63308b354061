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
    static final byte RUNNING = 2;
    static final byte PARKED = 3;
    static final byte SUCCEEDED = 4;
    static final byte FAILED = 5;
    static final byte CANCELLED = 6;

    byte status;

    /** The value or the failure. */
    @Nullable
    Object outcome;

    private @Nullable WaitList waiters;
    private boolean delivered;
    private boolean reported;
    private boolean held;

    Completion() {}

    /** The scheduler that it belongs to. Null only for a promise that no loop has used. */
    abstract @Nullable Scheduler owner();

    /** The task or promise that users know it as. */
    abstract Object future();

    /** Takes a cancel from outside, and returns the wait that it must be passed on through, if any. */
    abstract @Nullable Relay acceptCancel();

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
        delivered = true;
        if (held) {
            held = false;
            requireNonNull(owner()).heldFailures.remove(this);
        }
    }

    /** If it has failed, puts the report off to the end of the loop, since somebody may yet come for the failure. */
    final void holdFailure(@Nullable Scheduler owner) {
        if (status == FAILED && !delivered && owner != null && !owner.hasEnded()) {
            held = true;
            owner.heldFailures.add(this);
        }
    }

    final boolean isHeld() {
        return held;
    }

    final @Nullable Throwable failure() {
        return status > SUCCEEDED ? (Throwable) outcome : null;
    }

    /** Hands the failure to the exception handler, unless that was done before. */
    final void report(String message) {
        if (status == FAILED && !reported) {
            reported = true;
            requireNonNull(owner()).host.report(message, requireNonNull(failure()), future());
        }
    }

    final void reportIfUnawaited() {
        if (!delivered) {
            report(future() + " failed and nobody awaited it");
        }
    }
}
