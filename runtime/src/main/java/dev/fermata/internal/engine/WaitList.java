package dev.fermata.internal.engine;

import org.jspecify.annotations.Nullable;

/** Waiters, first in, first out. One that is woken or cancelled leaves the list in constant time. */
public final class WaitList extends Link {
    public WaitList() {
        previous = this;
        next = this;
    }

    /** Returns the waiter. */
    public <W extends Waiter> W add(W waiter) {
        waiter.insertBefore(this);
        return waiter;
    }

    /** The waiter that has waited longest, or null. */
    public @Nullable Waiter first() {
        return next instanceof Waiter waiter ? waiter : null;
    }

    public void wakeAll() {
        for (Waiter waiter = first(); waiter != null; waiter = first()) {
            waiter.wake();
        }
    }
}
