package dev.fermata.internal.primitive;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Frame;
import dev.fermata.internal.engine.Waiter;

/** The one way for async code to wait for anything but time: {@code await(park(waiters.add(new Waiter())))}. */
public final class Park extends Coroutine<Void> {
    private final Waiter waiter;

    private Park(Waiter waiter) {
        this.waiter = waiter;
    }

    /** Must be awaited at once, since the waiter may be woken from the moment that it is in a list. */
    public static Coroutine<Void> park(Waiter waiter) {
        return new Park(waiter);
    }

    @Override
    protected boolean suspends(Frame caller) {
        return parks(caller, waiter);
    }
}
