package dev.fermata.internal.engine;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The schedulers of one thread: the one whose code is running, and those that are hosted there between their turns. */
final class ThreadLoops {
    /** Empty on a thread with no loop, which then keeps none of our classes loaded. */
    private static final ThreadLocal<@Nullable ThreadLoops> OF_THREAD = new ThreadLocal<>();

    @Nullable
    Scheduler active;

    /** Oldest first. */
    private final List<Scheduler> guests = new ArrayList<>(0);

    static ThreadLoops get() {
        ThreadLoops own = OF_THREAD.get();
        if (own == null) {
            own = new ThreadLoops();
            OF_THREAD.set(own);
        }
        return own;
    }

    static @Nullable Scheduler running() {
        ThreadLoops own = OF_THREAD.get();
        return own == null ? null : own.current();
    }

    void dropIfUnused() {
        if (active == null && guests.isEmpty()) {
            OF_THREAD.remove();
        }
    }

    @Nullable
    Scheduler current() {
        if (active != null || guests.isEmpty()) {
            return active;
        }
        if (!guests.get(0).isOnThisThread()) {
            dropDeparted();
        }
        return guests.isEmpty() ? null : guests.get(0);
    }

    void addGuest(Scheduler guest) {
        if (!guests.contains(guest)) {
            guests.add(guest);
            guests.sort(Comparator.comparingLong(scheduler -> scheduler.serial));
        }
    }

    /** A guest can end, or move to another thread, without this one's knowing. */
    void dropDeparted() {
        guests.removeIf(guest -> !guest.isOnThisThread());
    }
}
