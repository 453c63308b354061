package dev.fermata.internal.takeover;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.internal.primitive.Park.park;
import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.internal.context.Locals;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Nanos;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Waiter;
import dev.fermata.internal.primitive.Sleep;
import dev.fermata.internal.primitive.Tasks;
import java.util.Comparator;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/** Work that was given to an executor, and that runs as a task of the loop: one task for each time that it is due. */
final class ForeignJob {
    static final Comparator<ForeignJob> IN_TURN =
            Comparator.<ForeignJob>comparingLong(job -> job.due).thenComparingLong(job -> job.number);

    /** When a job is due again. */
    interface Repeat {
        Repeat NEVER = (due, now) -> Nanos.FOREVER;

        /** Given when it was due and when it ended. */
        long next(long due, long now);

        static Repeat atRate(long nanos) {
            return (due, now) -> later(due, nanos);
        }

        static Repeat withDelay(long nanos) {
            return (due, now) -> later(now, nanos);
        }
    }

    final Source source;

    private final Takeover takeover;
    private final Scheduler scheduler;
    private final Runnable action;
    private final Repeat repeat;
    private volatile long due;
    private volatile boolean over;
    private long number;
    private boolean running;
    private @Nullable Task<Void> task;

    ForeignJob(Takeover takeover, Source source, Runnable action, Repeat repeat) {
        this.takeover = takeover;
        this.scheduler = takeover.scheduler;
        this.source = source;
        this.action = requireNonNull(action);
        this.repeat = repeat;
    }

    /** Starts one that runs once. */
    static ForeignJob start(Takeover takeover, Source source, Runnable action, long delayNanos) {
        ForeignJob job = new ForeignJob(takeover, source, action, Repeat.NEVER);
        job.start(delayNanos);
        return job;
    }

    /** May be called on any thread. Its task has the caller's simulated host, and nothing else of its context. */
    void start(long delayNanos) {
        due = later(scheduler.clock().now(), delayNanos);
        Runnable onHost = scheduler.environment().callback(() -> {
            Locals locals = Locals.capture(null);
            if (!scheduler.runOnLoop(() -> startTask(locals))) {
                throw new RejectedExecutionException(
                        "The test or run that had taken " + source.name() + " over has ended");
            }
        });
        Locals.runIn(Locals.blank(), onHost);
    }

    private static long later(long time, long nanos) {
        return nanos >= Nanos.FOREVER - time ? Nanos.FOREVER : time + Math.max(0, nanos);
    }

    private void startTask(@Nullable Locals locals) {
        if (!over && !scheduler.hasEnded()) {
            number = takeover.work.add(this);
            takeover.work.joinLine(this);
            task = Tasks.start(scheduler, run(locals), locals).named(source.name() + "-" + number);
            takeover.work.noteClientOf(task);
            takeover.work.noteChanged(this);
        }
    }

    @Async
    private Coroutine<Void> run(@Nullable Locals locals) {
        try {
            long nanos = Nanos.until(due, scheduler.clock().now());
            if (nanos > 0) {
                await(new Sleep(nanos));
            }
            for (ForeignJob ahead = takeover.work.ahead(this); ahead != null; ahead = takeover.work.ahead(this)) {
                Waiter turn = new Waiter();
                Completions.listen(requireNonNull(ahead.task), turn);
                await(park(turn));
            }
            running = true;
            takeover.work.isInJob = true;
            if (!over) {
                action.run();
            }
        } finally {
            running = false;
            takeover.work.isInJob = false;
            takeover.work.remove(this);
        }
        long next = repeat.next(due, scheduler.clock().now());
        if (next == Nanos.FOREVER) {
            over = true;
        } else {
            due = next;
            startTask(locals);
        }
        return done();
    }

    /** Its task, if that is ready for a step that only sets or drops the timer. */
    @Nullable
    Fiber taskWithChore() {
        Task<Void> own = task;
        return own != null
                        && !own.isDone()
                        && !Fibers.isParked(own)
                        && (over || (!Fibers.hasStarted(own) && nanosLeft() > 0))
                ? own
                : null;
    }

    boolean isLive() {
        return task != null && !task.isDone();
    }

    boolean isOver() {
        return over;
    }

    long nanosLeft() {
        return due - scheduler.clock().now();
    }

    /** May be called on any thread. */
    void cancel() {
        if (!over) {
            over = true;
            scheduler.runOnLoop(() -> {
                if (task != null && !running) {
                    takeover.work.remove(this);
                    task.cancel();
                    takeover.work.noteChanged(this);
                }
            });
        }
    }
}
