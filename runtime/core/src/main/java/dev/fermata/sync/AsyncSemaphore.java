package dev.fermata.sync;

import dev.fermata.Coroutine;

/**
 * Lets a limited number of tasks in at a time, in the order that they asked. It belongs to the first loop that uses it,
 * unless it is {@link #shared}.
 */
public final class AsyncSemaphore {
    private final Permits source;

    /**
     * Makes one with this many permits.
     *
     * @throws IllegalArgumentException if that is negative
     */
    public AsyncSemaphore(int permits) {
        this(new LocalPermits(permits, Permits.Kind.SEMAPHORE));
    }

    private AsyncSemaphore(Permits source) {
        this.source = source;
    }

    /**
     * Makes one with this many permits, for the tasks of any number of loops. Any thread may call its methods.
     *
     * @throws IllegalArgumentException if that is negative
     */
    public static AsyncSemaphore shared(int permits) {
        return new AsyncSemaphore(new SharedPermits(permits, Permits.Kind.SEMAPHORE));
    }

    /** Waits for a permit. If that is cancelled, it takes none. */
    public Coroutine<Permit> acquire() {
        return source.acquire();
    }

    /**
     * Adds a permit, from any thread, up to {@link Integer#MAX_VALUE}. To give back one that you have acquired, close that
     * instead.
     */
    public void release() {
        source.add();
    }

    /** How many permits can be had without waiting. */
    public int available() {
        return source.available();
    }
}
