package dev.fermata.internal.engine;

import java.util.Arrays;

/**
 * A heap of jobs, four to a level, ordered by deadline and then by arrival. Jobs know their index, so removal takes logarithmic
 * time. The keys sit in an array of their own, which keeps comparisons in the cache and the jobs small.
 */
final class TimerHeap {
    private static final int MIN_CAPACITY = 4;
    private static final int ARITY = 4;

    private Job[] jobs = new Job[MIN_CAPACITY];
    /** For the job at index i, its deadline at 2i and its arrival number at 2i + 1. */
    private long[] keys = new long[2 * MIN_CAPACITY];

    private int size;
    private long arrivals;

    long firstDeadline() {
        return keys[0];
    }

    Job first() {
        return jobs[0];
    }

    void add(Job job, long deadline) {
        if (size == jobs.length) {
            resize(2 * size);
        }
        siftUp(size++, job, deadline, arrivals++);
    }

    /** Returns how many are left. */
    @SuppressWarnings("NullAway") // Slots past the size are never read.
    int remove(Job job) {
        int hole = Job.NO_TIMER - 1 - job.timerIndex;
        Job last = jobs[--size];
        jobs[size] = null;
        if (hole < size) {
            long deadline = keys[2 * size];
            long arrival = keys[2 * size + 1];
            siftUp(sink(hole, deadline, arrival), last, deadline, arrival);
        }
        if (size < jobs.length / 8 && jobs.length > MIN_CAPACITY) {
            resize(Math.max(MIN_CAPACITY, jobs.length / 4));
        }
        return size;
    }

    /** Moves a hole down past every entry that precedes the key, and returns where it ends up. */
    private int sink(int hole, long deadline, long arrival) {
        for (int first = ARITY * hole + 1; first < size; first = ARITY * hole + 1) {
            int child = first;
            for (int other = first + 1; other < Math.min(first + ARITY, size); other++) {
                if (precedes(other, keys[2 * child], keys[2 * child + 1])) {
                    child = other;
                }
            }

            if (!precedes(child, deadline, arrival)) {
                break;
            }
            move(child, hole);
            hole = child;
        }
        return hole;
    }

    private void siftUp(int hole, Job job, long deadline, long arrival) {
        while (hole > 0 && !precedes((hole - 1) / ARITY, deadline, arrival)) {
            move((hole - 1) / ARITY, hole);
            hole = (hole - 1) / ARITY;
        }
        put(hole, job, deadline, arrival);
    }

    private boolean precedes(int index, long deadline, long arrival) {
        long own = keys[2 * index];
        return own < deadline || (own == deadline && keys[2 * index + 1] < arrival);
    }

    private void move(int from, int to) {
        put(to, jobs[from], keys[2 * from], keys[2 * from + 1]);
    }

    private void put(int index, Job job, long deadline, long arrival) {
        jobs[index] = job;
        keys[2 * index] = deadline;
        keys[2 * index + 1] = arrival;
        job.timerIndex = Job.NO_TIMER - 1 - index;
    }

    private void resize(int capacity) {
        // Both are made before either is stored, in case the heap is full.
        Job[] resized = Arrays.copyOf(jobs, capacity);
        keys = Arrays.copyOf(keys, 2 * capacity);
        jobs = resized;
    }
}
