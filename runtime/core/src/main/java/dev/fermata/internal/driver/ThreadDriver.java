package dev.fermata.internal.driver;

import static java.util.Objects.requireNonNull;

import dev.fermata.KeyboardInterrupt;
import dev.fermata.internal.engine.Clock;
import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Handles;
import dev.fermata.internal.engine.IdleWait;
import dev.fermata.internal.engine.Inbox;
import dev.fermata.internal.engine.Nanos;
import dev.fermata.internal.engine.PromiseBase;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.inspect.TaskDump;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Drives a scheduler on the calling thread: runs main, cleans up after it, and answers interrupts on the way. */
public final class ThreadDriver implements IdleWait {
    /**
     * {@link #runUntilEnded}, behind a handle that is not a constant, so that the JIT can't inline it into the caller of
     * {@code run}. That would use up the inlining depth that users' awaits need in order to allocate nothing.
     */
    @SuppressWarnings("FieldCanBeFinal")
    private static MethodHandle opaqueRunUntilEnded = Handles.method(
            MethodHandles.lookup(), "runUntilEnded", MethodType.methodType(void.class, Completion.class));

    /** How often in a row the loop's own work may fail before the run ends with that failure. */
    private static final long MONITORS_NANOS = 1_000_000_000;

    private static final int MAX_FAILURES = 100;

    private final Scheduler scheduler;
    private volatile Thread thread = Thread.currentThread();
    private final Completion main;

    /** Whether the thread is ours, so that an interrupt means nothing. */
    private final boolean isDaemon;

    /** What the run will throw in place of main's outcome. */
    private @Nullable Throwable stopReason;

    private boolean interrupted;
    private boolean threadWasInterrupted;
    private boolean abandoned;
    private boolean cleaningUp;
    private int failures;
    private boolean isResting;

    /** Lets its thread end while it is idle, if it is a loop that Fermata has started by itself. */
    private @Nullable IdleThreadExit dormancy;

    private ThreadDriver(Scheduler scheduler, Completion main, boolean isDaemon) {
        this.scheduler = scheduler;
        this.isDaemon = isDaemon;
        this.main = main;
        Completions.markDelivered(main);
    }

    /** Starts a claimed scheduler, makes the main fiber on it, and returns that fiber's value or throws its failure. */
    public static @Nullable Object run(Scheduler scheduler, Supplier<Fiber> main) {
        scheduler.enter();
        try {
            ThreadDriver driver = new ThreadDriver(scheduler, main.get(), false);
            scheduler.inbox().wakeThrough(scheduler.poller() != null ? scheduler.poller() : driver);
            return driver.run();
        } finally {
            end(scheduler);
        }
    }

    /**
     * Runs a new scheduler on a thread of its own until it is shut down.
     *
     * @param maxIdleNanos how long the thread waits for work before it ends. New work starts another.
     */
    public static void startDaemon(Scheduler scheduler, ThreadFactory threads, long maxIdleNanos) {
        scheduler.clearInterrupts();
        scheduler.claim(null);
        threads.newThread(() -> {
                    scheduler.enter();
                    ThreadDriver driver = new ThreadDriver(scheduler, Completions.of(new PromiseBase() {}), true);
                    if (maxIdleNanos != Nanos.FOREVER) {
                        driver.dormancy = new IdleThreadExit(scheduler, maxIdleNanos, threads, driver::runOnNewThread);
                    }
                    scheduler.inbox().wakeThrough(driver);
                    driver.runAsDaemon();
                })
                .start();
    }

    private void runOnNewThread() {
        scheduler.enter();
        thread = Thread.currentThread();
        scheduler.inbox().wakeThrough(scheduler.poller() != null ? scheduler.poller() : this);
        isResting = false;
        runAsDaemon();
    }

    private void runAsDaemon() {
        try {
            run();
        } finally {
            if (isResting) {
                requireNonNull(dormancy).begin();
            } else {
                end(scheduler);
            }
        }
    }

    private static void end(Scheduler scheduler) {
        scheduler.end(null);
        scheduler.leave(null, Thread.currentThread());
    }

    private @Nullable Object run() {
        ShutdownSignals signals = ShutdownSignals.takeOverIfMainThread(this);
        try {
            opaqueRunUntilEnded.invokeExact(this, main);
            if (!isResting) {
                cleanUp();
            }
        } catch (Throwable failure) {
            scheduler.abandon();
            throw Unchecked.rethrow(failure);
        } finally {
            if (signals != null) {
                signals.restore();
            }
            if (!isResting) {
                pollInterrupts();
            }
            if (threadWasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
        if (stopReason == null) {
            return isDaemon ? null : Completions.resultNow(main);
        }
        Throwable failure = Completions.failure(main);
        if (failure != null && !Completions.isCancelled(main)) {
            stopReason.addSuppressed(failure);
        }
        throw Unchecked.rethrow(stopReason);
    }

    private void runUntilEnded(Completion goal) {
        while (!Completions.isDone(goal)) {
            try {
                if (isResting) {
                    return;
                }
                pollInterrupts();
                if (abandoned || (scheduler.isShutdownRequested() && !cleaningUp)) {
                    return;
                }
                scheduler.turn(goal);
                if (!Completions.isDone(goal)) {
                    betweenTurns();
                }
                failures = 0;
            } catch (Throwable failure) {
                survive(failure, goal);
            }
        }
    }

    private void betweenTurns() {
        if (!scheduler.hasReadyJobs()) {
            idle();
        } else if (scheduler.poller() != null) {
            scheduler.poller().pollIfDue();
        }
    }

    /** The tasks get a turn whatever failed, since one of them may be what holds the memory or the descriptors. */
    private void survive(Throwable failure, Completion goal) {
        if (++failures > MAX_FAILURES) {
            throw Unchecked.rethrow(failure);
        }
        if (failures == 1) {
            scheduler.hooks().report("A turn of the loop failed", failure, null);
        }
        LockSupport.parkNanos(this, failures * 1_000_000L);
        scheduler.turn(goal);
    }

    private void idle() {
        long deadline = scheduler.firstDeadline();
        Clock clock = scheduler.clock();
        if (dormancy != null && !cleaningUp && deadline == Nanos.FOREVER) {
            long patience = dormancy.patience();
            isResting = patience == 0;
            block(patience);
            isResting &= !scheduler.hasReadyJobs();
            return;
        }
        if (!clock.virtual) {
            block(deadline == Nanos.FOREVER ? deadline : deadline - clock.now());
            return;
        }
        block(0);
        if (scheduler.hasReadyJobs() || scheduler.hasNews()) {
            return;
        }
        if (deadline != Nanos.FOREVER && scheduler.threadCalls() == 0) {
            clock.jumpTo(deadline);
        } else if (scheduler.threadCalls() > 0
                || scheduler.callbacksAwaited() > 0
                || (scheduler.poller() != null && scheduler.poller().isAwaited())) {
            block(Nanos.FOREVER);
        } else if (stopReason == null) {
            stop(deadlock());
        } else {
            stopReason.addSuppressed(deadlock());
            abandoned = true;
        }
    }

    /** Waits for at most this long, until there is news or a socket is ready. */
    private void block(long nanos) {
        // The mail is checked first, since a task that blocked may have used up the wake.
        long wait = scheduler.hasNews() ? 0 : Math.min(nanos, longestWait());
        if (scheduler.poller() != null) {
            scheduler.poller().idle(wait);
        } else if (wait == Nanos.FOREVER) {
            LockSupport.park(this);
        } else {
            LockSupport.parkNanos(this, wait);
        }
        if (wait > 0) {
            scheduler.hooks().lookForMonitors();
        }
    }

    /** Nothing wakes it when the collector has found a leftover, or when somebody attaches to ask what its tasks wait for. */
    private long longestWait() {
        return scheduler.hasLeftovers()
                ? Scheduler.SWEEP_NANOS
                : scheduler.hasLiveFibers() && !scheduler.clock().virtual ? MONITORS_NANOS : Nanos.FOREVER;
    }

    @Override
    public void wake() {
        LockSupport.unpark(thread);
    }

    private IllegalStateException deadlock() {
        return new IllegalStateException("Deadlock: every task is waiting, and there is no timer for virtual time to"
                + " jump to.\n" + dumpTasks());
    }

    long graceNanos() {
        return scheduler.graceNanos();
    }

    String dumpTasks() {
        return TaskDump.of(scheduler);
    }

    private void cleanUp() {
        cleaningUp = true;
        LoopShutdown cleanup = new LoopShutdown(scheduler);
        while (!abandoned && !cleanup.isDone()) {
            Fiber awaited = cleanup.step();
            if (awaited != null) {
                runUntilEnded(awaited);
            } else {
                pollInterrupts();
            }
        }
        if (abandoned) {
            scheduler.abandon();
        }
    }

    private void pollInterrupts() {
        scheduler.readMail();
        // The flag stays clear until the run ends, so that the cleanup can block and the loop can idle.
        if (Thread.interrupted() && !isDaemon) {
            threadWasInterrupted = true;
            interrupt(true);
        }
    }

    /** Asks for the run to stop. If one was asked for before, an insistent request gives up on the cleanup. */
    void interruptFromAnyThread(boolean insistent) {
        scheduler.inbox().post(Inbox.NEWS, () -> interrupt(insistent));
    }

    private void interrupt(boolean insistent) {
        if (interrupted) {
            abandoned |= insistent;
            return;
        }
        interrupted = true;
        Throwable interruption = new KeyboardInterrupt();
        if (stopReason != null) {
            interruption.addSuppressed(stopReason);
        }
        stop(interruption);
    }

    private void stop(Throwable reason) {
        stopReason = reason;
        Completions.cancel(main);
    }
}
