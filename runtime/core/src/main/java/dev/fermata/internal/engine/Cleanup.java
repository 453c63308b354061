package dev.fermata.internal.engine;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * The end of a loop: it cancels and awaits the live fibers, then runs what is still queued. Callbacks and the exception
 * handler can make more tasks and failures, so this goes on until all is quiet. It never waits; its driver does.
 */
final class Cleanup {
    private final Scheduler scheduler;
    private final Queue<Fiber> cancelled = new ArrayDeque<>(0);
    private boolean done;

    Cleanup(Scheduler scheduler) {
        this.scheduler = scheduler;
        scheduler.inbox().refuse(Inbox.TASK);
        scheduler.inbox().drain();
    }

    boolean isDone() {
        return done;
    }

    /** Takes one step. If it returns a fiber, no step gets further until the driver has run that one to its end. */
    @Nullable
    Fiber step() {
        for (Fiber first = cancelled.peek(); first != null; first = cancelled.peek()) {
            if (!first.hasEnded()) {
                return first;
            }
            cancelled.remove();
        }
        if (!scheduler.live.isEmpty()) {
            cancelled.addAll(scheduler.live.toList());
            cancelled.forEach(Completions::cancel);
            return null;
        }
        scheduler.inbox().refuse(Inbox.CALLBACK);
        scheduler.inbox().drain();
        Job first = scheduler.ready.first();
        if (first != null) {
            scheduler.run(first);
        } else if (scheduler.heldFailures.isEmpty()) {
            done = true;
        } else {
            reportHeldFailures();
        }
        return null;
    }

    /** Runs no more of the users' tasks or callbacks, but loses no failure. */
    void abandon() {
        for (Job job = scheduler.ready.first(); job != null; job = scheduler.ready.movePast(job, false)) {
            if (job instanceof Completion completion) {
                completion.reportIfUnawaited();
            }
        }

        reportHeldFailures();
    }

    private void reportHeldFailures() {
        List<Completion> held = List.copyOf(scheduler.heldFailures);
        scheduler.heldFailures.clear();
        held.forEach(Completion::reportIfUnawaited);
    }
}
