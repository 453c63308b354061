package dev.fermata.sync;

import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.WaitList;
import dev.fermata.internal.library.Releasing;
import org.jspecify.annotations.Nullable;

/**
 * What is behind a semaphore or a lock. A released permit goes straight to the first waiter. A subclass sees to it that
 * one thread at a time is in here.
 *
 * <p>{@code Acquire} is a frame, not an async method: see "Frames" in docs/architecture.md for the measurement.
 */
abstract sealed class Permits permits LocalPermits, SharedPermits {
    final WaitList waiting = new WaitList();
    private final boolean isLock;

    /** Zero while anybody waits for one to be released. */
    private int available;

    /** How many waiters have been given a permit and have yet to run. */
    private int woken;

    /** For a lock, the task that took it. */
    private @Nullable Fiber holder;

    Permits(int count, boolean isLock) {
        if (count < 0) {
            throw new IllegalArgumentException("A semaphore can't have " + count + " permits");
        }
        available = count;
        this.isLock = isLock;
    }

    abstract Coroutine<Permit> acquire();

    abstract int available();

    abstract void releaseFromAnyThread(Permit permit);

    /** The loop of the task that is taking a permit. */
    abstract Scheduler acquiringLoop();

    final int spare() {
        return available;
    }

    /** Returns false if the caller must join the line. */
    final boolean takeSpare() {
        if (available == 0 || woken > 0) {
            return false;
        }
        available--;
        return true;
    }

    final Permit newPermit() {
        if (isLock) {
            holder = acquiringLoop().currentFiber();
        }
        return new Permit(this);
    }

    final void releaseOnce(Permit permit) {
        if (!permit.released) {
            release();
            permit.released = true;
        }
    }

    private void release() {
        if (Turn.grantFirst(waiting)) {
            woken++;
        } else {
            available++;
        }
        holder = null;
    }

    /** A waiter that came while another was woken has had to wait for that one, though there was a permit to spare. */
    private void serve() {
        while (available > 0 && Turn.grantFirst(waiting)) {
            available--;
            woken++;
        }
    }

    String nameOf(Fiber task) {
        return task.toString();
    }

    abstract static class Acquire extends Coroutine<Permit> implements Releasing {
        @Override
        public final void discard(@Nullable Object permit) {
            ((Permit) requireNonNull(permit)).close();
        }
    }

    class Acquirer extends Turn {
        @Override
        protected final Object outcome() {
            woken--;
            serve();
            return newPermit();
        }

        @Override
        protected final void cancelled() {
            if (granted) {
                woken--;
                release();
                serve();
            }
        }

        @Override
        public final String describe() {
            Fiber task = holder;
            return !isLock ? "a permit of a semaphore" : task == null ? "a lock" : "a lock held by " + nameOf(task);
        }
    }
}
