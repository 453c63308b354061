package dev.fermata.internal.engine;

import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Drives a scheduler on somebody else's thread, one turn per job of their executor. It stays the thread's running loop
 * between turns, so that their own code there can make tasks and complete promises.
 */
public final class Guest implements Idler, Runnable {
    private final Scheduler scheduler;
    private final ScheduledExecutorService executor;
    private final AtomicBoolean turnQueued = new AtomicBoolean();
    private @Nullable Future<?> alarm;
    private long alarmTime = Nanos.FOREVER;
    private @Nullable Cleanup cleanup;

    private Guest(Scheduler scheduler, ScheduledExecutorService executor) {
        this.scheduler = scheduler;
        this.executor = executor;
    }

    /** Starts a new scheduler. */
    public static void start(Scheduler scheduler, ScheduledExecutorService executor) {
        scheduler.claim();
        scheduler.hosted = true;
        Guest guest = new Guest(scheduler, executor);
        scheduler.inbox().wakeThrough(guest);
        if (!guest.wake()) {
            throw new RejectedExecutionException("The executor has been shut down");
        }
    }

    @Override
    public boolean wake() {
        if (executor.isShutdown()) {
            return loseHost(new RejectedExecutionException("The executor was shut down before its loop"));
        }
        if (turnQueued.compareAndSet(false, true)) {
            try {
                executor.execute(this);
            } catch (RejectedExecutionException refusal) {
                return loseHost(refusal);
            }
        }
        return true;
    }

    private boolean loseHost(RejectedExecutionException reason) {
        scheduler.inbox().refuse(Inbox.NEWS);
        scheduler.ending.completeExceptionally(reason);
        return false;
    }

    /** One turn. */
    @Override
    public void run() {
        scheduler.bindToThisThread();
        scheduler.resting = null;
        scheduler.inbox().drain();
        if (cleanup == null && scheduler.shutdownRequested) {
            cleanup = new Cleanup(scheduler);
        }
        scheduler.turn(null);
        if (cleanup != null && finishes(cleanup)) {
            setAlarm(Nanos.FOREVER);
            scheduler.end();
            return;
        }
        setAlarm(scheduler.timers.firstDeadline());

        scheduler.resting = this;
        turnQueued.set(false);
        if (scheduler.hasReadyJobs() || scheduler.inbox().hasMail()) {
            wake();
        }
    }

    private static boolean finishes(Cleanup cleanup) {
        while (!cleanup.isDone()) {
            if (cleanup.step() != null) {
                return false;
            }
        }
        return true;
    }

    private void setAlarm(long deadline) {
        long now = scheduler.clock.now();
        // An alarm that is early only costs a turn, so timers that come and go behind it leave the executor alone.
        if (deadline != Nanos.FOREVER && now < alarmTime && alarmTime <= deadline) {
            return;
        }
        if (alarm != null) {
            alarm.cancel(false);
            alarm = null;
        }
        alarmTime = deadline;
        if (deadline != Nanos.FOREVER) {
            try {
                alarm = executor.schedule(this::wake, deadline - now, TimeUnit.NANOSECONDS);
            } catch (RejectedExecutionException refusal) {
                loseHost(refusal);
            }
        }
    }
}
