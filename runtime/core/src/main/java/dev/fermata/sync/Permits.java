package dev.fermata.sync;

import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Frame;
import dev.fermata.internal.engine.Owner;
import dev.fermata.internal.engine.WaitList;
import dev.fermata.internal.library.Releasing;
import org.jspecify.annotations.Nullable;

/**
 * What is behind a semaphore or a lock. A released permit goes straight to the first waiter.
 *
 * <p>{@code Acquire} is a frame, not an async method: see "Frames" in docs/architecture.md for the measurement.
 */
final class Permits {
    private final Owner owner = new Owner();
    private final WaitList waiting = new WaitList();
    private final boolean isLock;

    /** Zero while anybody waits for one to be released. */
    private int available;

    /** How many waiters have been given a permit and have yet to run. */
    private int woken;

    /** For a lock, the task that took it. */
    private @Nullable Fiber holder;

    Permits(int count, boolean isLock) {
        available = count;
        this.isLock = isLock;
    }

    Coroutine<Permit> acquire() {
        return new Acquire();
    }

    int available() {
        owner.check();
        return available;
    }

    /** Closing a permit may not throw, so another thread is served instead of refused. */
    void releaseFromAnyThread(Permit permit) {
        Runnable once = () -> {
            if (!permit.released) {
                release();
                permit.released = true;
            }
        };
        if (!requireNonNull(owner.scheduler()).runOnLoop(once)) {
            once.run();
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

    private Permit newPermit() {
        if (isLock) {
            holder = requireNonNull(owner.scheduler()).currentFiber();
        }
        return new Permit(this);
    }

    private final class Acquire extends Coroutine<Permit> implements Releasing {
        @Override
        protected boolean suspends(Frame caller) {
            if (available() == 0 || woken > 0) {
                return parks(caller, waiting.add(new Acquirer()));
            }
            available--;
            return gives(caller, newPermit());
        }

        @Override
        public void discard(@Nullable Object permit) {
            ((Permit) requireNonNull(permit)).close();
        }
    }

    private final class Acquirer extends Turn {
        @Override
        protected Object outcome() {
            woken--;
            serve();
            return newPermit();
        }

        @Override
        protected void cancelled() {
            if (granted) {
                woken--;
                release();
                serve();
            }
        }

        @Override
        public String describe() {
            Fiber task = holder;
            return !isLock ? "a permit of a semaphore" : task == null ? "a lock" : "a lock held by " + task;
        }
    }
}
