package dev.fermata.sync;

import dev.fermata.Coroutine;

/**
 * Lets one task in at a time, in the order that they asked, and may be held across an await. It is not reentrant: a
 * task that asks again waits for itself. It belongs to the first loop that uses it, unless it is
 * {@link #shared}.
 */
public final class AsyncLock {
    private final Permits permit;

    /** Makes one that is not locked. */
    public AsyncLock() {
        this(new LocalPermits(1, Permits.Kind.LOCK));
    }

    private AsyncLock(Permits permit) {
        this.permit = permit;
    }

    /** Makes one that is not locked, for the tasks of any number of loops. Any thread may call its methods. */
    public static AsyncLock shared() {
        return new AsyncLock(new SharedPermits(1, Permits.Kind.LOCK));
    }

    /** Waits for the lock: {@code try (var held = await(lock.acquire())) {...}}. */
    public Coroutine<Permit> acquire() {
        return permit.acquire();
    }

    /** Makes a condition for the holders of this lock to wait on. */
    public AsyncCondition newCondition() {
        return new AsyncCondition(permit);
    }

    /** Whether a task holds it, or has been given it and has yet to run. */
    public boolean isLocked() {
        return permit.available() == 0;
    }
}
