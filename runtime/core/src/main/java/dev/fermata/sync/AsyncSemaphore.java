package dev.fermata.sync;

import dev.fermata.Coroutine;

/** Lets a limited number of tasks in at a time, in the order that they asked. It belongs to the first loop that uses it. */
public final class AsyncSemaphore {
    private final Permits source;

    /**
     * Makes one with this many permits.
     *
     * @throws IllegalArgumentException if that is negative
     */
    public AsyncSemaphore(int permits) {
        if (permits < 0) {
            throw new IllegalArgumentException("A semaphore can't have " + permits + " permits");
        }
        source = new Permits(permits, false);
    }

    /** Waits for a permit. If that is cancelled, it takes none. */
    public Coroutine<Permit> acquire() {
        return source.acquire();
    }

    /** How many permits can be had without waiting. */
    public int available() {
        return source.available();
    }
}
