package dev.fermata.internal.takeover;

import dev.fermata.internal.engine.Scheduler;
import java.lang.management.ManagementFactory;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ends a step that spins, or that blocks the loop for work which only the loop can run. */
final class StepGuard {
    private static final String PROPERTY = "fermata.stepSeconds";
    private static final long DEFAULT_SECONDS = 5;

    /** Enough at a line that is known to spin or block, so that a simulation's replays don't each take the whole limit. */
    private static final long REPLAY_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    /** Where each simulation has spun, and where it has blocked. */
    private static final Map<Object, StackTraceElement> SPUN_AT = Collections.synchronizedMap(new WeakHashMap<>());

    private static final Map<Object, List<StackTraceElement>> BLOCKED_AT =
            Collections.synchronizedMap(new WeakHashMap<>());

    private record Suspicion(long step, @Nullable StackTraceElement onlyAt) {}

    private final Takeover takeover;
    private volatile @Nullable Suspicion suspicion;
    private volatile @Nullable Throwable interruptedFor;

    // Only the watchdog's thread uses these.
    private long step = -1;
    private long cpuAtStart;
    private long blockedMillis;

    // Only the loop's thread uses these.
    private long stoppedStep = -1;
    private @Nullable AssertionError stop;

    StepGuard(Takeover takeover) {
        this.takeover = takeover;
    }

    private static long limitSeconds() {
        return Long.getLong(PROPERTY, DEFAULT_SECONDS);
    }

    static IllegalStateException blocked() {
        return new IllegalStateException("This blocks the loop. In virtual time, executors' work and timers run on that"
                + " loop too, so the wait might never end. Await the future, or use @AsyncTest(realTime = true).");
    }

    /** Returns whether the step seems to spin. It goes by CPU time, of which a breakpoint takes none. */
    @SuppressWarnings("deprecation") // Thread.threadId is not in Java 17.
    boolean inspect(Thread thread, long millisSinceLast) {
        long current = takeover.scheduler.jobsRun();
        if (current != step) {
            step = current;
            cpuAtStart = -1;
            blockedMillis = 0;
            return false;
        }
        long cpu = ManagementFactory.getThreadMXBean().getThreadCpuTime(thread.getId());
        cpuAtStart = cpuAtStart < 0 ? cpu : cpuAtStart;
        Object simulation = takeover.owner.simulation();
        StackTraceElement known = simulation == null ? null : SPUN_AT.get(simulation);
        if (cpu - cpuAtStart > TimeUnit.SECONDS.toNanos(limitSeconds())) {
            suspicion = new Suspicion(step, null);
        } else if (known != null && cpu - cpuAtStart > REPLAY_NANOS) {
            suspicion = new Suspicion(step, known);
        } else {
            interruptIfBlocked(thread, millisSinceLast);
            return false;
        }
        return true;
    }

    private void interruptIfBlocked(Thread thread, long millisSinceLast) {
        Thread.State state = thread.getState();
        boolean waits = (state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING)
                && takeover.work.mayHavePending()
                && takeover.scheduler.currentFiber() != null;
        blockedMillis = waits ? blockedMillis + millisSinceLast : 0;
        if (blockedMillis <= TimeUnit.NANOSECONDS.toMillis(REPLAY_NANOS)) {
            return;
        }
        Object simulation = takeover.owner.simulation();
        StackTraceElement[] trace = thread.getStackTrace();
        List<StackTraceElement> place = Stream.of(trace)
                .takeWhile(call -> !call.getClassName().startsWith("dev.fermata.internal."))
                .toList();
        if (blockedMillis > TimeUnit.SECONDS.toMillis(limitSeconds()) || place.equals(BLOCKED_AT.get(simulation))) {
            if (simulation != null) {
                BLOCKED_AT.put(simulation, place);
            }
            blockedMillis = 0;
            IllegalStateException failure = blocked();
            failure.setStackTrace(trace);
            interruptedFor = failure;
            thread.interrupt();
        }
    }

    /** Why the last step was interrupted, if it was. */
    @Nullable
    Throwable takeInterruption() {
        Throwable failure = interruptedFor;
        if (failure != null) {
            interruptedFor = null;
            Thread.interrupted();
        }
        return failure;
    }

    /** Throws at each backward jump for the rest of the step, so that no {@code catch} keeps the loop going. */
    void stopIfSpinning() {
        Suspicion current = suspicion;
        Scheduler scheduler = takeover.scheduler;
        if (current == null || !scheduler.isOnThisThread() || current.step() != scheduler.jobsRun()) {
            return;
        }
        if (stop == null || stoppedStep != current.step()) {
            StackTraceElement[] trace = Stream.of(new Throwable().getStackTrace())
                    .dropWhile(place -> place.getClassName().startsWith(StepGuard.class.getPackageName()))
                    .toArray(StackTraceElement[]::new);
            if (current.onlyAt() != null && !current.onlyAt().equals(trace[0])) {
                return;
            }
            Object simulation = takeover.owner.simulation();
            if (simulation != null) {
                SPUN_AT.putIfAbsent(simulation, trace[0]);
            }
            stop = new AssertionError("The loop at " + trace[0].getFileName() + ":" + trace[0].getLineNumber()
                    + " never suspends, so no other task runs and no time passes. Await a sleep or an event in it. If"
                    + " it only computes for over " + limitSeconds() + " s, raise -D" + PROPERTY + ".");
            stop.setStackTrace(trace);
            stoppedStep = current.step();
            takeover.fail(stop);
        }
        throw stop;
    }
}
