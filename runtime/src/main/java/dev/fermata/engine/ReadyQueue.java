package dev.fermata.engine;

import org.jspecify.annotations.Nullable;

/** The jobs that are ready, first in, first out. A job stays at the front while it runs, which saves noting it. */
final class ReadyQueue {
    private static final int MIN_CAPACITY = 8;
    private static final int IDLE_CAPACITY = 16_384;

    /** A ring whose length is a power of two. */
    private @Nullable Job[] jobs = new Job[MIN_CAPACITY];

    // How many jobs have ever been removed and added.
    long removed;
    long added;

    boolean isEmpty() {
        return removed == added;
    }

    void add(Job job) {
        if (added - removed == jobs.length) {
            grow();
        }
        jobs[(int) added++ & (jobs.length - 1)] = job;
    }

    @Nullable
    Job first() {
        return jobs[(int) removed & (jobs.length - 1)];
    }

    void removeFirst() {
        jobs[(int) removed++ & (jobs.length - 1)] = null;
    }

    private void grow() {
        int length = jobs.length;
        @Nullable Job[] larger = new Job[2 * length];
        int start = (int) removed & (length - 1);
        int target = (int) removed & (2 * length - 1);
        System.arraycopy(jobs, start, larger, target, length - start);
        System.arraycopy(jobs, 0, larger, (target + length - start) & (2 * length - 1), start);
        jobs = larger;
    }

    /** Gives back the room that a burst needed. */
    void trim() {
        if (isEmpty() && jobs.length > IDLE_CAPACITY) {
            jobs = new Job[IDLE_CAPACITY];
        }
    }
}
