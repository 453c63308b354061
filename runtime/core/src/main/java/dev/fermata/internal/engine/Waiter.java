package dev.fermata.internal.engine;

import org.jspecify.annotations.Nullable;

/**
 * The one way to wait for anything but time. Code puts a waiter where its waker will find it, usually a {@link
 * WaitList}, and parks on it. It goes on after {@link #wake}, or after a cancel that {@link #abort} accepts.
 *
 * <p>A cancel that arrives between the wake and that step still throws in it. A waiter that was handed something, such
 * as a permit, passes it on in {@link #cancelled}.
 */
public class Waiter {
    /** The fiber that is parked here, if any. */
    @Nullable
    Fiber fiber;

    // Its place in a list, if any.
    @Nullable
    WaitList list;

    @Nullable
    Waiter previous;

    @Nullable
    Waiter next;

    public Waiter() {}

    /** Makes one that only waits, for what a dump is to word in this way. */
    public static Waiter of(String description) {
        return new Waiter() {
            @Override
            public String describe() {
                return description;
            }
        };
    }

    /** Leaves its list and queues the parked fiber. Nothing of that fiber runs during the call. */
    public final void wake() {
        release();
        woken();
    }

    /** Called at the end of {@link #wake}. A waiter that no fiber parks on serves as a listener by overriding it. */
    protected void woken() {}

    /**
     * Called for each cancel of the parked fiber. True ends the wait with a cancellation. With false the fiber stays
     * parked, and its frame decides what comes of the cancel.
     */
    protected boolean abort() {
        return true;
    }

    /** Whether its wake can't be undone, so that a cancel after that has to wait for the next suspension. */
    protected boolean hasPassed() {
        return false;
    }

    /** Called as the woken fiber resumes: gives the value of its await, or throws. */
    protected @Nullable Object outcome() {
        return null;
    }

    /** Called in place of {@link #outcome} if the fiber resumes with a cancellation, or its loop is abandoned. */
    protected void cancelled() {}

    /** What the fiber waits for, as a dump words it. */
    public String describe() {
        return "a wake-up";
    }

    /** A task or promise that the fiber waits for, if any. */
    public @Nullable Completion awaited() {
        return null;
    }

    /** For a listener to a task: the fiber that made that task as its child, if any. */
    protected @Nullable Fiber parent() {
        return null;
    }

    /**
     * What it is in line for, if a rule fixes the order in which such fibers go on. For a listener to a task, that is the
     * order in which they start.
     */
    protected @Nullable Object line() {
        return null;
    }

    /** Called in place of {@link #abort} and {@link #cancelled} if the fiber will never resume. It runs no code of the user's. */
    protected void killed(boolean wasParked) {
        if (wasParked) {
            abort();
        }
        cancelled();
    }

    void deliverTo(Frame frame) {
        frame.slot = outcome();
    }

    /** The deepest call comes first, so that a stack overflow leaves it either woken or untouched. */
    final void release() {
        Fiber parked = fiber;
        if (parked != null) {
            parked.makeReady();
            fiber = null;
        }
        leaveList();
    }

    protected final void leaveList() {
        if (list != null) {
            list.remove(this);
        }
    }

    /** Whether a fiber is parked on it and nobody waits behind it. */
    final boolean isLoneFiber() {
        return fiber != null && next == null;
    }
}
