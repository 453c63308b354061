package dev.fermata.internal.driver;

import dev.fermata.internal.engine.Hosting;
import dev.fermata.internal.engine.Inbox;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.TaskTree;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Drives a scheduler on somebody else's thread, one turn per job of their executor. It stays on that thread between turns,
 * so that their own code there can make tasks and complete promises. If the turns move between threads, it belongs to none
 * of them in between.
 */
public final class HostedLoopDriver implements Hosting {
    /** A host may drop our jobs without a word, so it is checked this often from another thread. */
    private static final Executor LATER = CompletableFuture.delayedExecutor(500, TimeUnit.MILLISECONDS, Runnable::run);

    /** How long another thread of an executor has to show that there is one. */
    private static final long PROBE_MILLIS = 200;

    /** Owns the loops of pools between their turns. It is never started. */
    private static final Thread NOBODY = new Thread(null, null, "any thread of the executor's pool", 0, false);

    /** What is known of the host's threads. */
    private enum Threads {
        ONE,
        SEVERAL,
        UNKNOWN
    }

    private final Scheduler scheduler;
    private final HostExecutor host;
    private final AtomicBoolean turnQueued = new AtomicBoolean();
    private final Runnable queuedTurn = this::takeQueuedTurn;

    /** Held by whoever is inside the scheduler. It guards the fields that are not volatile. */
    private final AtomicBoolean inside = new AtomicBoolean();

    /** Whether a turn was due while somebody else was inside. */
    private volatile boolean turnMissed;

    /** Null until the host is lost. */
    private volatile @Nullable CleanupThread refuge;

    private volatile Threads threads;
    private HostTimers alarms;
    private boolean hasMoved;
    private @Nullable Thread home;
    private @Nullable Thread formerHome;
    private @Nullable LoopShutdown cleanup;

    private HostedLoopDriver(Scheduler scheduler, HostExecutor host, Threads threads) {
        this.scheduler = scheduler;
        this.host = host;
        this.threads = threads;
        alarms = new HostTimers(host, scheduler.clock(), this::takeTurn);
    }

    /** Starts a new scheduler. */
    public static void start(Scheduler scheduler, ScheduledExecutorService executor) {
        Threads threads = Threads.UNKNOWN;
        if (executor instanceof ThreadPoolExecutor pool) {
            threads = pool.getCorePoolSize() > 1 ? Threads.SEVERAL : Threads.ONE;
        }
        attach(scheduler, new JdkExecutor(executor), threads).begin();
    }

    /** Starts a new scheduler that belongs to no thread between its turns. */
    public static void start(Scheduler scheduler, HostExecutor host) {
        attach(scheduler, host, Threads.SEVERAL).begin();
    }

    /** Starts a new scheduler from the executor's only thread, and gives it its first turn now. */
    public static HostedLoopDriver startHere(Scheduler scheduler, ScheduledExecutorService executor) {
        HostedLoopDriver driver = attach(scheduler, new JdkExecutor(executor), Threads.ONE);
        driver.takeTurn();
        driver.watchHost();
        return driver;
    }

    private static HostedLoopDriver attach(Scheduler scheduler, HostExecutor host, Threads threads) {
        HostedLoopDriver driver = new HostedLoopDriver(scheduler, host, threads);
        scheduler.claim(driver);
        scheduler.clearInterrupts();
        scheduler.inbox().wakeThrough(driver);
        return driver;
    }

    private void begin() {
        wake();
        if (refuge != null) {
            throw new RejectedExecutionException("The executor has been shut down");
        }
        watchHost();
    }

    private void watchHost() {
        checkThread();
        if (refuge == null && !scheduler.hasEnded()) {
            LATER.execute(this::watchHost);
            scheduler.hooks().lookForMonitors();
        }
    }

    @Override
    public void checkThread() {
        if (refuge == null && host.isShutdown()) {
            loseHost(hostHasEnded());
        }
    }

    /** Called among the last jobs of a host that is ending. The cleanup starts there, on the thread that it is used to. */
    public void leaveEndingHost() {
        RejectedExecutionException reason = hostHasEnded();
        scheduler.inbox().post(Inbox.NEWS, () -> shutDownFor(reason));
        takeTurn();
        loseHost(reason);
    }

    private static RejectedExecutionException hostHasEnded() {
        return new RejectedExecutionException("The executor was shut down before its loop");
    }

    @Override
    public void wake() {
        checkThread();
        if (!turnQueued.compareAndSet(false, true)) {
            return;
        }
        try {
            CleanupThread moved = refuge;
            (moved == null ? host : moved.host).execute(queuedTurn);
        } catch (RejectedExecutionException refusal) {
            loseHost(refusal);
        } catch (Throwable failure) {
            turnQueued.set(false);
            throw failure;
        }
    }

    private synchronized void loseHost(RejectedExecutionException reason) {
        if (refuge == null && !scheduler.hasEnded()) {
            scheduler.inbox().refuse(Inbox.TASK);
            threads = Threads.SEVERAL;
            CleanupThread moved = new CleanupThread(scheduler, reason);
            refuge = moved;
            moved.start(queuedTurn);
        }
    }

    @Override
    public boolean canRunElsewhere() {
        if (threads == Threads.UNKNOWN) {
            Thread asker = Thread.currentThread();
            CompletableFuture<Boolean> elsewhere =
                    CompletableFuture.supplyAsync(() -> !Thread.currentThread().equals(asker), host::execute);
            if (elsewhere
                    .completeOnTimeout(false, PROBE_MILLIS, TimeUnit.MILLISECONDS)
                    .join()) {
                threads = Threads.SEVERAL;
            }
        }
        return threads == Threads.SEVERAL;
    }

    @Override
    public boolean visit(Runnable news, @Nullable TaskTree atOnce) {
        if (!inside.compareAndSet(false, true)) {
            return false;
        }
        if (!scheduler.isOnThisThread()) {
            inside.set(false);
            wake();
            return false;
        }
        Scheduler outer = scheduler.enter();
        boolean hostWasInterrupted = Thread.interrupted();
        try {
            if (atOnce != null && outer == null) {
                scheduler.runTree(news, atOnce);
            } else {
                news.run();
            }
        } finally {
            if (!leave(outer)) {
                takeTurn();
            }
            if (hostWasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
        return true;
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
                scheduler.hooks().report("A turn of the loop failed", failure, null);
            }
        } while (!leave(outer));
    }

    private void turn() {
        if (scheduler.hasEnded()) {
            return;
        }
        if (home != Thread.currentThread()) {
            formerHome = home;
            home = Thread.currentThread();
        }
        CleanupThread moved = refuge;
        if (moved != null && !hasMoved) {
            moveTo(moved);
        }
        alarms.mayHaveRung();
        scheduler.readMail();
        if (cleanup == null && scheduler.isShutdownRequested()) {
            cleanup = new LoopShutdown(scheduler);
            if (scheduler.endReason() != null) {
                // With the host gone, a task that is ready must not take a permit or an item first.
                cleanup.step();
            }
        }
        scheduler.turn(null);
        scheduler.forgetTime();
        if (cleanup != null && finishes(cleanup)) {
            end();
        } else if (moved != null && moved.hasGivenUp()) {
            scheduler.abandon();
            end();
        }
    }

    private void shutDownFor(Throwable reason) {
        scheduler.endsFor(reason);
        scheduler.setShutdownRequested(true);
    }

    private void moveTo(CleanupThread moved) {
        hasMoved = true;
        shutDownFor(moved.reason);
        scheduler.clock().leaveHost();
        alarms.cancelAll();
        alarms = new HostTimers(moved.host, scheduler.clock(), this::takeTurn);
    }

    private static boolean finishes(LoopShutdown cleanup) {
        while (!cleanup.isDone()) {
            if (cleanup.step() != null) {
                return false;
            }
        }
        return true;
    }

    private void end() {
        alarms.cancelAll();
        try {
            scheduler.end(scheduler.endReason());
        } finally {
            closeRefuge();
        }
    }

    private synchronized void closeRefuge() {
        if (refuge != null) {
            refuge.close();
        }
    }

    /**
     * Leaves the scheduler and arranges its next turn. Returns false if the caller must take that one itself: the heap is too
     * full for a job, and only a task's end can free it.
     */
    private boolean leave(@Nullable Scheduler outer) {
        try {
            boolean busy = false;
            try {
                // The last task of a cleanup may have ended in a host's own call.
                busy = scheduler.hasReadyJobs() || (cleanup != null && !cleanup.isWaiting());
                if (!scheduler.hasEnded() && !busy) {
                    alarms.ringBy(scheduler.nextTurnBy());
                }
            } catch (RejectedExecutionException refusal) {
                loseHost(refusal);
            } finally {
                boolean roams = threads == Threads.SEVERAL || (formerHome != null && formerHome.isAlive());
                try {
                    scheduler.leave(outer, roams || home == null ? NOBODY : home);
                } finally {
                    letGo();
                }
            }
            if (!scheduler.hasEnded()
                    && (busy || turnMissed || scheduler.inbox().hasMail())) {
                wake();
            }
            return true;
        } catch (OutOfMemoryError full) {
            return false;
        }
    }

    /** Whoever misses a turn must be seen to have, unless that can only be the refuge, which tries again by itself. */
    private void letGo() {
        if (threads == Threads.ONE) {
            inside.setRelease(false);
        } else {
            inside.set(false);
        }
    }
}
