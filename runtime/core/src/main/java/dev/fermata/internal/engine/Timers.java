package dev.fermata.internal.engine;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * The jobs that wait for a time, by deadline and then by arrival. Timers of one length are set in the order that they will
 * fire, so most join the end of a line, which takes constant time and 12 bytes. Only those that would overtake go to a heap.
 */
final class Timers {
    private static final int MIN_CAPACITY = 4;
    private static final int SMALL = 16_384;

    /** One that is removed leaves a gap, but never at either end. */
    private @Nullable Job[] jobs = new Job[MIN_CAPACITY];

    private long[] deadlines = new long[MIN_CAPACITY];
    private int start;
    private int end;
    private int count;

    /** Null while it would be empty. */
    private @Nullable TimerHeap heap;

    /** The least deadline that may join the line. It is above all those of the heap, so the line wins a tie. */
    private long floor;

    private long firstDeadline = Nanos.FOREVER;

    /** The earliest deadline, or {@link Nanos#FOREVER} if there is none. */
    long firstDeadline() {
        return firstDeadline;
    }

    void add(Job job, long deadline) {
        if (deadline >= floor) {
            if (end == jobs.length) {
                resize();
            }
            job.timerIndex = end;
            jobs[end] = job;
            deadlines[end++] = deadline;
            count++;
            floor = deadline;
        } else {
            heap = heap == null ? new TimerHeap() : heap;
            heap.add(job, deadline);
        }
        firstDeadline = Math.min(firstDeadline, deadline);
    }

    @SuppressWarnings("NullAway") // One of the two has the first deadline.
    Job removeFirst() {
        Job first = count > 0 && deadlines[start] == firstDeadline ? jobs[start] : heap.first();
        remove(first);
        return first;
    }

    /** Does nothing for a job that has no timer. */
    void remove(Job job) {
        int index = job.timerIndex;
        if (index == Job.NO_TIMER) {
            return;
        }
        if (index >= 0) {
            leaveLine(index);
        } else if (heap != null && heap.remove(job) == 0) {
            heap = null;
        }
        job.timerIndex = Job.NO_TIMER;
        firstDeadline = count == 0 ? Nanos.FOREVER : deadlines[start];
        if (heap != null) {
            firstDeadline = Math.min(firstDeadline, heap.firstDeadline());
        } else {
            floor = count == 0 ? 0 : deadlines[end - 1];
        }
    }

    private void leaveLine(int index) {
        jobs[index] = null;
        if (--count == 0) {
            start = 0;
            end = 0;
            return;
        }
        while (jobs[start] == null) {
            start++;
        }
        while (jobs[end - 1] == null) {
            end--;
        }
        if (count < jobs.length / 16 && jobs.length > SMALL) {
            resize();
        }
    }

    /** Closes the gaps, and leaves as much room again. */
    private void resize() {
        int capacity = LiveFibers.capacityFor(count);
        // Both are made before anything changes, in case the heap is full.
        @Nullable Job[] keptJobs = new Job[capacity];
        long[] keptDeadlines = new long[capacity];
        int kept = 0;
        for (int i = start; i < end; i++) {
            Job job = jobs[i];
            if (job != null) {
                job.timerIndex = kept;
                keptJobs[kept] = job;
                keptDeadlines[kept++] = deadlines[i];
            }
        }
        // G1 makes a large array old at once, and then takes what it points to for live, even when it is garbage.
        Arrays.fill(jobs, null);
        jobs = keptJobs;
        deadlines = keptDeadlines;
        start = 0;
        end = kept;
    }
}
