package dev.fermata.sync;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Frame;
import dev.fermata.internal.engine.Inbox;
import dev.fermata.internal.engine.Owner;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.WaitList;
import org.jspecify.annotations.Nullable;

/** Lets a limited number of tasks in at a time, in the order that they asked. It belongs to the first loop that uses it. */
public final class AsyncSemaphore {
    private final Owner owner = new Owner();
    private final WaitList waiting = new WaitList();

    /** Zero while anybody waits, since a released permit goes straight to the first waiter. */
    private int available;

    /**
     * Makes one with this many permits.
     *
     * @throws IllegalArgumentException if that is negative
     */
    public AsyncSemaphore(int permits) {
        if (permits < 0) {
            throw new IllegalArgumentException("A semaphore can't have " + permits + " permits");
        }
        available = permits;
    }

    /** Waits for a permit. If that is cancelled, it takes none. */
    public Coroutine<Permit> acquire() {
        return new Acquire();
    }

    /** How many permits can be had without waiting. */
    public int available() {
        owner.check();
        return available;
    }

    /** Closing a permit may not throw, so another thread is served instead of refused. */
    void releaseFromAnyThread() {
        Scheduler scheduler = owner.scheduler();
        if (scheduler == null
                || scheduler.isOnThisThread()
                || !scheduler.inbox().post(Inbox.NEWS, this::release)) {
            release();
        }
    }

    private void release() {
        if (!Turn.grantFirst(waiting)) {
            available++;
        }
    }

    private final class Acquire extends Coroutine<Permit> {
        @Override
        protected boolean suspends(Frame caller) {
            if (available() == 0) {
                return parks(caller, waiting.add(new Acquirer()));
            }
            available--;
            return gives(caller, new Permit(AsyncSemaphore.this));
        }

        @Override
        protected @Nullable Object step(Fiber fiber) throws Throwable {
            return stepAsOwnCaller();
        }
    }

    private final class Acquirer extends Turn {
        @Override
        protected Object outcome() {
            return new Permit(AsyncSemaphore.this);
        }

        @Override
        protected void cancelled() {
            if (granted) {
                release();
            }
        }
    }
}
