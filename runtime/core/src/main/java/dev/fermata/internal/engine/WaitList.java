package dev.fermata.internal.engine;

import org.jspecify.annotations.Nullable;

/** Waiters, first in, first out. One that is woken or cancelled leaves the list in constant time. */
public final class WaitList {
    private @Nullable Waiter first;
    private @Nullable Waiter last;

    public WaitList() {}

    /** Returns the waiter, which must be in no list. */
    public Waiter add(Waiter waiter) {
        waiter.list = this;
        if (last == null) {
            first = waiter;
        } else {
            last.next = waiter;
            waiter.previous = last;
        }
        last = waiter;
        return waiter;
    }

    void remove(Waiter waiter) {
        Waiter previous = waiter.previous;
        Waiter next = waiter.next;
        waiter.list = null;
        if (previous == null) {
            first = next;
        } else {
            previous.next = next;
            waiter.previous = null;
        }
        if (next == null) {
            last = previous;
        } else {
            next.previous = previous;
            waiter.next = null;
        }
    }

    /** The waiter that has waited longest, or null. */
    public @Nullable Waiter first() {
        return first;
    }

    public boolean isEmpty() {
        return first == null;
    }

    public void wakeAll() {
        while (first != null) {
            first.wake();
        }
    }
}
