package dev.fermata.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The one way to wait for anything but time. A frame puts a waiter where its waker will find it, usually a {@link
 * WaitList}, and calls {@link Frame#suspendOn}. The frame's next step comes after {@link #wake}, or after a cancel
 * that {@link #abort} accepts.
 *
 * <p>A cancel that arrives between the wake and that step still throws in it. A frame that was handed something, such
 * as a permit, passes it on there.
 */
public class Waiter extends Link {
    /** The fiber that is parked here, if any. */
    @Nullable
    Fiber fiber;

    /** When a cancel last passed through, and whether it is still on its way down. See {@link Canceller}. */
    long cancelledAt = -1;

    boolean onCancelPath;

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
     * parked, the {@link #dependencies} are cancelled in its place, and its frame decides what comes of that.
     */
    protected boolean abort() {
        return true;
    }

    /** The tasks and promises that this wait is for. */
    protected List<Completion> dependencies() {
        return List.of();
    }

    /** Gives the resuming frame the outcome of its await. */
    void deliverTo(Frame frame) {
        frame.receive(null, false);
    }

    final void release() {
        unlink();
        Fiber parked = fiber;
        if (parked != null) {
            fiber = null;
            parked.makeReady();
        }
    }
}
