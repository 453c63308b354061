package dev.fermata.internal.engine;

import org.jspecify.annotations.Nullable;

/**
 * The one way to wait for anything but time. A frame puts a waiter where its waker will find it, usually a {@link
 * WaitList}, and calls {@link Frame#suspendOn}. The frame's next step comes after {@link #wake}, or after a cancel
 * that {@link #abort} accepts.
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

    /** Called as the woken fiber resumes: gives the value of its await, or throws. */
    protected @Nullable Object outcome() {
        return null;
    }

    /** Called in place of {@link #outcome} if the fiber resumes with a cancellation. */
    protected void cancelled() {}

    void deliverTo(Frame frame) {
        try {
            frame.slot = outcome();
        } catch (RuntimeException failure) {
            failure.setStackTrace(AsyncTraces.waitingAt(frame));
            frame.receive(failure, true);
        }
    }

    final void release() {
        if (list != null) {
            list.remove(this);
        }
        Fiber parked = fiber;
        if (parked != null) {
            fiber = null;
            parked.makeReady();
        }
    }
}
