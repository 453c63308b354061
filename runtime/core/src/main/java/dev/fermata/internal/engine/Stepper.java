package dev.fermata.internal.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The seam for the order of turns: it lets a driver run one job at a time, in any order that keeps the other rules. */
public final class Stepper {
    private final Scheduler scheduler;

    public Stepper(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    /**
     * What may go next: one of the tasks, oldest first, or else a job that is no task's step.
     *
     * @param isAll whether no ready job was left unseen
     */
    public record Choices(List<Fiber> tasks, @Nullable Job callback, boolean isAll) {}

    /** Queues the timers that are due. The driver may first reorder them, and take out those that it {@link #postpone}s. */
    public void fireTimers(Consumer<List<Job>> arrange) {
        long now = scheduler.clock.now();
        if (scheduler.timers.firstDeadline() > now) {
            return;
        }
        List<Job> due = new ArrayList<>();
        while (scheduler.timers.firstDeadline() <= now) {
            due.add(scheduler.timers.removeFirst());
        }
        arrange.accept(due);
        due.forEach(Job::timerFired);
    }

    /** Sets a timer again that was due. */
    public void postpone(Job timer, long nanos) {
        scheduler.setTimer(timer, nanos);
    }

    /**
     * Looks at so many of the ready jobs. Callbacks, deadlines and the check for an unawaited failure overtake nothing, and go
     * as soon as they are first. Tasks of one {@linkplain Waiter#line line} keep their order, and none overtakes its own
     * deadline. A stalled task keeps its place in a line, and holds up only that check.
     */
    public Choices choices(int limit, Predicate<Fiber> isStalled) {
        List<Fiber> tasks = new ArrayList<>();
        List<Object> lines = new ArrayList<>(0);
        Job job = scheduler.ready.first();
        for (int seen = 0; job != null && (seen < limit || tasks.isEmpty()); seen++) {
            if (job instanceof Fiber fiber && !fiber.hasEnded()) {
                Object line = lineOf(fiber);
                if (!isStalled.test(fiber) && !lines.contains(fiber) && (line == null || !lines.contains(line))) {
                    tasks.add(fiber);
                }
                if (line != null) {
                    lines.add(line);
                }
            } else if (seen == 0 || (tasks.isEmpty() && !(job instanceof Completion))) {
                return new Choices(List.of(), job, true);
            } else if (job instanceof CancelScope deadline) {
                lines.add(deadline.fiber());
            }
            job = job == scheduler.ready.last ? null : job.next;
        }
        return new Choices(tasks, null, job == null);
    }

    /** Whether anything but the running task could go next: a job, a timer that is due, or a cancel that it has yet to take. */
    public boolean hasOthersReady() {
        Fiber running = scheduler.currentFiber();
        return running == null
                || running.next != running
                || running.cancels != Fiber.NO_CANCEL
                || running.cleanupsIfAny() != null
                || scheduler.timers.firstDeadline() <= scheduler.clock.now()
                || scheduler.inbox.hasMail();
    }

    /** How many failures and values wait for somebody to take them, as far as so many of the ready jobs show. */
    public int looseEnds(int limit) {
        int count = scheduler.loose.size();
        Job job = scheduler.ready.first();
        for (int seen = 0; job != null && seen < limit; seen++) {
            count += job instanceof Completion ended && ended.isUnseenFailure() ? 1 : 0;
            job = job == scheduler.ready.last ? null : job.next;
        }
        return count;
    }

    private static @Nullable Object lineOf(Fiber fiber) {
        Waiter waiter = fiber.status == Completion.NEW ? fiber.firstWaiter() : Fibers.waiter(fiber);
        return waiter == null ? null : waiter.line();
    }

    /** Runs one of the choices, or else the first job. */
    public void run(@Nullable Job choice) {
        if (choice != null) {
            scheduler.ready.moveToFront(choice);
        }
        scheduler.runNext();
    }

    /** Ends a fiber that is not running as cancelled, and runs no more of its code. If it is queued, its turn does nothing. */
    public void kill(Fiber fiber) {
        Throwable cancellation = scheduler.hooks.newCancellation(fiber);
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
