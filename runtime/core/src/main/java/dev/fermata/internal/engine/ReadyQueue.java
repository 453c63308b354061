package dev.fermata.internal.engine;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The jobs that are ready, first in, first out, linked in a ring. A job stays at the front while it runs. So nothing
 * has to note which one that is, and a yield takes one store, where each store pays the collector's barriers.
 */
@SuppressWarnings("NullAway") // Every job in the ring has a next.
final class ReadyQueue {
    /** The newest job, whose next is the oldest. */
    @Nullable
    Job last;

    /** Whether the job that was at the front has queued itself again. */
    private boolean frontHasMoved;

    boolean isEmpty() {
        return last == null;
    }

    /** The job must not be queued, unless it is the one that is running. */
    void add(Job job) {
        Job previous = last;
        if (job.next != null) {
            frontHasMoved = true;
        } else if (previous == null) {
            job.next = job;
        } else {
            job.next = previous.next;
            previous.next = job;
        }
        last = job;
    }

    @Nullable
    Job first() {
        return last == null ? null : last.next;
    }

    /** The jobs, oldest first. */
    List<Job> toList() {
        List<Job> jobs = new ArrayList<>();
        for (Job job = first(); job != null; job = job == last ? null : job.next) {
            jobs.add(job);
        }
        return jobs;
    }

    /** Lets a job that is queued go before the others. None may be running. */
    void moveToFront(Job job) {
        Job previous = last;
        while (previous.next != job) {
            previous = previous.next;
        }
        if (job == last) {
            last = previous;
        } else if (previous != last) {
            previous.next = job.next;
            job.next = last.next;
            last.next = job;
        }
    }

    /** Removes the job that was first, or sends it to the back, and returns the one that is first now. */
    @Nullable
    Job movePast(Job job, boolean keep) {
        Job next = job.next;
        if (frontHasMoved) {
            frontHasMoved = false;
            return last.next;
        }
        if (keep) {
            if (next != job) {
                last = job;
            }
            return next;
        }
        job.next = null;
        if (next == job) {
            last = null;
            return null;
        }
        last.next = next;
        return next;
    }

    /** Moves all the jobs of another queue, in order, to the back of this one. None may be running. */
    void takeAll(ReadyQueue other) {
        Job newest = other.last;
        if (newest == null) {
            return;
        }
        if (last != null) {
            Job oldest = newest.next;
            newest.next = last.next;
            last.next = oldest;
        }
        last = newest;
        other.last = null;
    }
}
