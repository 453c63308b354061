package dev.fermata.internal.engine;

import java.util.List;

/** A wait for tasks or promises. If it doesn't {@link #abort}, a cancel goes on to them in its fiber's place. */
public abstract class CancelRelay extends Waiter {
    /** When a cancel last passed through, and whether it is still on its way down. See {@link Canceller}. */
    int cancelledAt = -1;

    boolean onCancelPath;

    protected CancelRelay() {}

    /** The tasks and promises that this wait is for. */
    protected abstract List<Completion> dependencies();
}
