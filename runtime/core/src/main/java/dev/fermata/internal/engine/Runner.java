package dev.fermata.internal.engine;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Drives a scheduler on the calling thread: runs main, cleans up after it, and answers interrupts on the way. */
public final class Runner implements Idler {
    /**
     * {@link #runUntilEnded}, behind a handle that is not a constant, so that the JIT can't inline it into the caller of
     * {@code run}. That would use up the inlining depth that users' awaits need in order to allocate nothing.
     */
    @SuppressWarnings("FieldCanBeFinal")
    private static MethodHandle opaqueRunUntilEnded = findRunUntilEnded();

    private final Scheduler scheduler;
    private final Thread thread = Thread.currentThread();
    private final Inbox inbox;
    private final Fiber main;

    /** What the run will throw in place of main's outcome. */
    private @Nullable Throwable stopReason;

    private boolean interrupted;
    private boolean threadWasInterrupted;
    private boolean abandoned;
    private boolean cleaningUp;

    private Runner(Scheduler scheduler, Fiber main) {
        this.scheduler = scheduler;
        this.main = main;
        inbox = scheduler.inbox();
        main.markDelivered();
    }

    /** Starts a claimed scheduler, makes the main fiber on it, and returns that fiber's value or throws its failure. */
    public static @Nullable Object run(Scheduler scheduler, Supplier<Fiber> main) {
        scheduler.bindToThisThread();
        try {
            return new Runner(scheduler, main.get()).run();
        } finally {
            scheduler.end();
        }
    }

    private @Nullable Object run() {
        inbox.wakeThrough(this);
        Signals signals = Signals.takeOverIfMainThread(this);
        try {
            opaqueRunUntilEnded.invokeExact(this, main);
            cleanUp();
        } catch (Throwable failure) {
            throw Unchecked.rethrow(failure);
        } finally {
            if (signals != null) {
                signals.giveBack();
            }
            pollInterrupts();
            if (threadWasInterrupted) {
                Thread.currentThread().interrupt();
            }
        }
        if (stopReason == null) {
            return Completions.resultNow(main);
        }
        Throwable failure = main.failure();
        if (failure != null && main.status == Completion.FAILED) {
            stopReason.addSuppressed(failure);
        }
        throw Unchecked.rethrow(stopReason);
    }

    private static MethodHandle findRunUntilEnded() {
        try {
            return MethodHandles.lookup()
                    .findVirtual(Runner.class, "runUntilEnded", MethodType.methodType(void.class, Fiber.class));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.toString(), e);
        }
    }

    private void runUntilEnded(Fiber goal) {
        while (!goal.hasEnded()) {
            pollInterrupts();
            if (abandoned || (scheduler.shutdownRequested && !cleaningUp)) {
                return;
            }
            scheduler.turn(goal);
            if (goal.hasEnded()) {
                return;
            }
            if (!scheduler.hasReadyJobs()) {
                idle();
            } else if (scheduler.poller != null) {
                scheduler.poller.pollIfDue();
            }
        }
    }

    private void idle() {
        long deadline = scheduler.timers.firstDeadline();
        Clock clock = scheduler.clock;
        if (!clock.virtual) {
            block(deadline == Nanos.FOREVER ? deadline : deadline - clock.now());
            return;
        }
        block(0);
        if (scheduler.hasReadyJobs() || scheduler.hasNews()) {
            return;
        }
        if (deadline != Nanos.FOREVER && scheduler.threadCalls == 0) {
            clock.jumpTo(deadline);
        } else if (scheduler.threadCalls > 0
                || scheduler.stagesAwaited > 0
                || (scheduler.poller != null && scheduler.poller.isAwaited())) {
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
        long wait = scheduler.hasNews() ? 0 : nanos;
        if (scheduler.poller != null) {
            scheduler.poller.idle(wait);
        } else if (wait == Nanos.FOREVER) {
            LockSupport.park(this);
        } else {
            LockSupport.parkNanos(this, wait);
        }
    }

    @Override
    public boolean wake() {
        LockSupport.unpark(thread);
        return true;
    }

    private IllegalStateException deadlock() {
        return new IllegalStateException("Deadlock: every task is waiting, and there is no timer for virtual time to"
                + " jump to.\n" + TaskDump.of(scheduler));
    }

    private void cleanUp() {
        cleaningUp = true;
        Cleanup cleanup = new Cleanup(scheduler);
        while (!abandoned && !cleanup.isDone()) {
            Fiber awaited = cleanup.step();
            if (awaited != null) {
                runUntilEnded(awaited);
            } else {
                pollInterrupts();
            }
        }
        if (abandoned) {
            cleanup.abandon();
        }
    }

    private void pollInterrupts() {
        inbox.drain();
        // The flag stays clear until the run ends, so that the cleanup can block and the loop can idle.
        if (Thread.interrupted()) {
            threadWasInterrupted = true;
            interrupt(true);
        }
    }

    /** Asks for the run to stop. If one was asked for before, an insistent request gives up on the cleanup. */
    void interruptFromAnyThread(boolean insistent) {
        inbox.post(Inbox.NEWS, () -> interrupt(insistent));
    }

    private void interrupt(boolean insistent) {
        if (interrupted) {
            abandoned |= insistent;
            return;
        }
        interrupted = true;
        Throwable interruption = scheduler.host.newInterruption();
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
