package dev.fermata.engine;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Drives a scheduler on the calling thread: runs main, cleans up after it, and answers interrupts on the way. */
public final class Runner {
    /**
     * {@link #runUntilEnded}, behind a handle that is not a constant, so that the JIT can't inline it into the caller of
     * {@code run}. That would use up the inlining depth that users' awaits need in order to allocate nothing.
     */
    @SuppressWarnings("FieldCanBeFinal")
    private static MethodHandle opaqueRunUntilEnded = findRunUntilEnded();

    private final Scheduler scheduler;
    private final Idler idler = new Idler.Parking(Thread.currentThread());
    private final Inbox inbox = new Inbox(idler);
    private final Fiber main;

    /** What the run will throw in place of main's outcome. */
    private @Nullable Throwable stopReason;

    private boolean interrupted;
    private boolean threadWasInterrupted;
    private boolean abandoned;

    private Runner(Scheduler scheduler, Fiber main) {
        this.scheduler = scheduler;
        this.main = main;
        main.markDelivered();
    }

    /** Starts the scheduler, makes the main fiber on it, and returns that fiber's value or throws its failure. */
    public static @Nullable Object run(Scheduler scheduler, Supplier<Fiber> main) {
        scheduler.start();
        try {
            return new Runner(scheduler, main.get()).run();
        } finally {
            scheduler.end();
        }
    }

    private @Nullable Object run() {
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
            if (abandoned) {
                return;
            }
            scheduler.turn(goal);
            if (!scheduler.hasReadyJobs() && !goal.hasEnded()) {
                idle();
            }
        }
    }

    private void idle() {
        // The mail is checked too, since a task that blocked may have used up the idler's wake.
        if (inbox.hasMail() || Thread.currentThread().isInterrupted()) {
            return;
        }
        long deadline = scheduler.timers.firstDeadline();
        Clock clock = scheduler.clock;
        if (!clock.virtual) {
            idler.idle(deadline == Nanos.FOREVER ? deadline : deadline - clock.now());
        } else if (deadline != Nanos.FOREVER) {
            clock.jumpTo(deadline);
        } else if (stopReason == null) {
            stop(deadlock());
        } else {
            stopReason.addSuppressed(deadlock());
            abandoned = true;
        }
    }

    private IllegalStateException deadlock() {
        return new IllegalStateException("Deadlock: every task is waiting, and there is no timer for virtual time to"
                + " jump to.\n" + AsyncTraces.dump(scheduler.liveFibers()));
    }

    /** Callbacks and the exception handler can make more tasks and failures, so this goes on until all is quiet. */
    private void cleanUp() {
        while (!abandoned) {
            if (scheduler.hasLiveFibers()) {
                cancelAndAwait(scheduler.liveFibers());
            } else if (scheduler.hasReadyJobs()) {
                scheduler.runNext();
                pollInterrupts();
            } else if (scheduler.unawaitedPromises.isEmpty()) {
                return;
            } else {
                queuePromiseReports();
            }
        }
        queuePromiseReports();
        while (scheduler.hasReadyJobs()) {
            if (scheduler.dequeue() instanceof Completion completion) {
                completion.reportIfUnawaited();
            }
        }
    }

    private void cancelAndAwait(List<Fiber> fibers) {
        for (Fiber fiber : fibers) {
            Completions.cancel(fiber);
        }
        for (Fiber fiber : fibers) {
            runUntilEnded(fiber);
        }
    }

    private void queuePromiseReports() {
        for (Completion promise : scheduler.unawaitedPromises) {
            scheduler.enqueue(promise);
        }
        scheduler.unawaitedPromises.clear();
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
        inbox.post(() -> interrupt(insistent));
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
