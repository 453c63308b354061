package dev.fermata.internal.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The seam for the order of turns: it lets a driver run one job at a time, in any order that keeps the other rules. */
public final class Stepper {
    private final Scheduler scheduler;

    public Stepper(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    /** Queues the timers that are due. If there are several, the driver may reorder them first. */
    public void fireTimers(Consumer<List<?>> reorder) {
        long now = scheduler.clock.now();
        if (scheduler.timers.firstDeadline() > now) {
            return;
        }
        List<Job> due = new ArrayList<>();
        while (scheduler.timers.firstDeadline() <= now) {
            due.add(scheduler.timers.removeFirst());
        }
        if (due.size() > 1) {
            reorder.accept(due);
        }
        due.forEach(Job::timerFired);
    }

    /**
     * The tasks that may go next, oldest first, among so many of the ready jobs. Callbacks, deadlines and the check for an
     * unawaited failure overtake nothing, and go as soon as they are first, which is when this returns none. Tasks of one
     * {@linkplain Waiter#line line} keep their order, and none overtakes its own deadline.
     */
    public List<Fiber> choices(int limit) {
        List<Fiber> choices = new ArrayList<>();
        List<Object> lines = new ArrayList<>(0);
        Job job = scheduler.ready.first();
        for (int seen = 0; job != null && seen < limit; seen++) {
            if (job instanceof Fiber fiber && !fiber.hasEnded()) {
                Object line = lineOf(fiber);
                if (!lines.contains(fiber) && (line == null || !lines.contains(line))) {
                    choices.add(fiber);
                }
                if (line != null) {
                    lines.add(line);
                }
            } else if (seen == 0) {
                break;
            } else if (job instanceof CancelScope deadline) {
                lines.add(deadline.fiber());
            }
            job = job == scheduler.ready.last ? null : job.next;
        }
        return choices;
    }

    private static @Nullable Object lineOf(Fiber fiber) {
        Waiter waiter = fiber.status == Completion.NEW ? fiber.firstWaiter() : Fibers.waiter(fiber);
        return waiter == null ? null : waiter.line();
    }

    /** Runs one of the choices, or else the first job. */
    public void run(@Nullable Fiber choice) {
        if (choice != null) {
            scheduler.ready.moveToFront(choice);
        }
        scheduler.runNext();
    }

    /** Ends a fiber that is not running as cancelled, and runs no more of its code. If it is queued, its turn does nothing. */
    public void kill(Fiber fiber) {
        Throwable cancellation = scheduler.host.newCancellation(fiber);
        Waiter waiter = Fibers.waiter(fiber);
        if (waiter != null) {
            waiter.fiber = null;
            waiter.killed(fiber.status == Completion.PARKED);
            waiter.release();
        }
        for (CancelScope scope = fiber.scope(); scope != null; scope = fiber.scope()) {
            scope.closeForgotten();
        }
        scheduler.timers.remove(fiber);
        scheduler.live.remove(fiber);
        fiber.frame = null;
        fiber.cancels = Fiber.COUNTED_CANCEL;
        fiber.settle(Completion.CANCELLED, cancellation);
        if (fiber.starter() != null && fiber.next == null) {
            scheduler.enqueue(fiber);
        }
    }
}
