package dev.fermata.engine;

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
            moveToBack(job);
            return;
        }
        if (previous == null) {
            job.next = job;
        } else {
            job.next = previous.next;
            previous.next = job;
        }
        last = job;
    }

    void moveToBack(Job running) {
        if (last != running) {
            last = running;
        }
        frontHasMoved = true;
    }

    @Nullable
    Job first() {
        return last == null ? null : last.next;
    }

    /** Ends the turn of the job that was first. */
    void dismiss(Job job) {
        if (frontHasMoved) {
            frontHasMoved = false;
            return;
        }
        if (job == last) {
            last = null;
        } else {
            last.next = job.next;
        }
        job.next = null;
    }
}
