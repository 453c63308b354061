package dev.fermata.internal.driver;

import dev.fermata.internal.engine.Hosting;
import dev.fermata.internal.engine.Inbox;
import dev.fermata.internal.engine.Scheduler;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Drives a scheduler on somebody else's thread, one turn per job of their executor. It stays on that thread between turns,
 * so that their own code there can make tasks and complete promises. If the turns move between threads, it belongs to none
 * of them in between.
 */
public final class Guest implements Hosting {
    /** How many turns a host's own call may run, so that tasks which keep waking each other can't hold it for ever. */
    private static final int MAX_TURNS_AT_ONCE = 100;

    /** An executor may drop our jobs without a word, so it is checked this often from another thread. */
    private static final Executor LATER = CompletableFuture.delayedExecutor(500, TimeUnit.MILLISECONDS, Runnable::run);

    /** Owns the loops of pools between their turns. It is never started. */
    private static final Thread NOBODY = new Thread(null, null, "any thread of the executor's pool", 0, false);

    private final Scheduler scheduler;
    private final ScheduledExecutorService executor;
    private final Alarms alarms;
    private final AtomicBoolean turnQueued = new AtomicBoolean();

    /** Held by whoever is inside the scheduler. It guards the fields that are not volatile. */
    private final AtomicBoolean inside = new AtomicBoolean();

    /** Whether a turn was due while somebody else was inside. */
    private volatile boolean turnMissed;

    private volatile @Nullable RejectedExecutionException hostLost;
    private @Nullable Thread home;
    private @Nullable Thread formerHome;
    private @Nullable Cleanup cleanup;

    private Guest(Scheduler scheduler, ScheduledExecutorService executor) {
        this.scheduler = scheduler;
        this.executor = executor;
        alarms = new Alarms(executor, scheduler.clock, this::takeTurn);
    }

    /** Starts a new scheduler. */
    public static void start(Scheduler scheduler, ScheduledExecutorService executor) {
        Guest guest = attach(scheduler, executor);
        guest.wake();
        if (guest.hostLost != null) {
            throw new RejectedExecutionException("The executor has been shut down");
        }
        guest.watchHost();
    }

    /** Starts a new scheduler from the executor's own thread, and gives it its first turn now. */
    public static void startHere(Scheduler scheduler, ScheduledExecutorService executor) {
        Guest guest = attach(scheduler, executor);
        guest.takeTurn();
        guest.watchHost();
    }

    private static Guest attach(Scheduler scheduler, ScheduledExecutorService executor) {
        Guest guest = new Guest(scheduler, executor);
        scheduler.claim(guest);
        Uninterrupted.install(scheduler);
        scheduler.inbox.wakeThrough(guest);
        return guest;
    }

    private void watchHost() {
        if (executor.isTerminated()) {
            // Users' callbacks will run, and the thread of delays is shared with the whole JVM.
            new Thread(this::canRunAgain, "fermata-shutdown").start();
        } else if (!scheduler.hasEnded()) {
            LATER.execute(this::watchHost);
        }
    }

    @Override
    public boolean canRunAgain() {
        if (hostLost == null && executor.isShutdown()) {
            loseHost(new RejectedExecutionException("The executor was shut down before its loop"));
        }
        return hostLost == null;
    }

    @Override
    public void wake() {
        if (!canRunAgain() || !turnQueued.compareAndSet(false, true)) {
            return;
        }
        try {
            executor.execute(this::takeQueuedTurn);
        } catch (RejectedExecutionException refusal) {
            loseHost(refusal);
        } catch (Throwable failure) {
            turnQueued.set(false);
            throw failure;
        }
    }

    private void loseHost(RejectedExecutionException reason) {
        hostLost = reason;
        scheduler.inbox.refuse(Inbox.NEWS);
        takeTurn();
    }

    @Override
    public boolean visit(Runnable news, boolean atOnce) {
        if (!inside.compareAndSet(false, true)) {
            return false;
        }
        if (!scheduler.isOnThisThread()) {
            inside.set(false);
            wake();
            return false;
        }
        Scheduler outer = scheduler.enter();
        try {
            news.run();
            if (atOnce && outer == null) {
                runWokenTasks();
            }
        } finally {
            if (!leave(outer)) {
                takeTurn();
            }
        }
        return true;
    }

    private void runWokenTasks() {
        boolean hostWasInterrupted = Thread.interrupted();
        for (int turns = 0; turns < MAX_TURNS_AT_ONCE && scheduler.hasWokenJobs(); turns++) {
            scheduler.turn(null);
        }
        if (hostWasInterrupted) {
            Thread.currentThread().interrupt();
        }
    }

    private void takeQueuedTurn() {
        turnQueued.set(false);
        takeTurn();
    }

    private void takeTurn() {
        Scheduler outer;
        do {
            turnMissed = true;
            if (scheduler.hasEnded() || !inside.compareAndSet(false, true)) {
                return;
            }
            turnMissed = false;
            outer = scheduler.enter();
            try {
                turn();
            } catch (Throwable failure) {
                scheduler.host.report("A turn of the loop failed", failure, null);
            }
        } while (!leave(outer));
    }

    private void turn() {
        if (scheduler.hasEnded()) {
            return;
        }
        if (hostLost != null) {
            scheduler.abandon();
            end(hostLost);
            return;
        }
        if (home != Thread.currentThread()) {
            formerHome = home;
            home = Thread.currentThread();
        }
        scheduler.readMail();
        if (cleanup == null && scheduler.shutdownRequested) {
            cleanup = new Cleanup(scheduler);
        }
        scheduler.turn(null);
        if (cleanup != null && finishes(cleanup)) {
            end(null);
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

    private void end(@Nullable Throwable reason) {
        alarms.cancelAll();
        scheduler.end(reason);
    }

    /**
     * Leaves the scheduler and arranges its next turn. Returns false if the caller must take that one itself: the host is
     * gone, or the heap is too full for a job and only a task's end can free it.
     */
    private boolean leave(@Nullable Scheduler outer) {
        try {
            boolean busy;
            try {
                // The last task of a cleanup may have ended in a host's own call.
                busy = scheduler.hasReadyJobs() || (cleanup != null && !cleanup.isWaiting());
                if (!scheduler.hasEnded() && !busy) {
                    alarms.ringBy(scheduler.firstDeadline());
                }
            } finally {
                boolean roams = formerHome != null && formerHome.isAlive();
                try {
                    scheduler.leave(outer, roams || home == null ? NOBODY : home);
                } finally {
                    inside.set(false);
                }
            }
            if (!scheduler.hasEnded() && (busy || turnMissed || scheduler.inbox.hasMail())) {
                wake();
            }
        } catch (RejectedExecutionException refusal) {
            loseHost(refusal);
        } catch (OutOfMemoryError full) {
            return false;
        }
        return hostLost == null || scheduler.hasEnded();
    }
}
