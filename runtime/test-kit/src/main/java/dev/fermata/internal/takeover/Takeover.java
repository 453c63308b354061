package dev.fermata.internal.takeover;

import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Scheduler;
import java.time.Instant;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One loop's hold on the clocks, random numbers and executors that its thread and its blocking calls use. */
public final class Takeover {
    private static final ThreadLocal<@Nullable Takeover> CURRENT = new ThreadLocal<>();
    private static final Instant START_OF_A_RUN = Instant.parse("2030-01-01T00:00:00Z");
    private static final long NANO_TIME_OF_A_RUN = TimeUnit.DAYS.toNanos(1);

    /** Keeps the streams of classes apart from the simulator's own, which have small numbers. */
    private static final long FIRST_STREAM = 1L << 40;

    /** What a driver decides. */
    public interface Owner {
        Random stream(long number);

        /** What the runs of one simulation have in common; null outside a simulation. */
        @Nullable
        Object simulation();
    }

    final Scheduler scheduler;
    final Owner owner;
    final ForeignWork work = new ForeignWork(this);
    final StepGuard guard = new StepGuard(this);

    /** The class that last asked for the JDK's shared random numbers. */
    volatile String drawer = "";

    private final Consumer<Throwable> failures;
    private final long startMillis = System.currentTimeMillis();
    private final long startNanos = System.nanoTime();
    private final Map<String, Random> streams = new ConcurrentHashMap<>();

    public Takeover(Scheduler scheduler, Owner owner, Consumer<Throwable> failures) {
        this.scheduler = scheduler;
        this.owner = owner;
        this.failures = failures;
        new TestEnvironment(this).surround(scheduler);
    }

    /** Null on a thread that is left alone. */
    public static @Nullable Takeover current() {
        return CURRENT.get();
    }

    static @Nullable Takeover swap(@Nullable Takeover next) {
        Takeover before = CURRENT.get();
        CURRENT.set(next);
        return before;
    }

    /** Runs the loop's work with this thread taken over, or with null left alone. */
    public static void run(@Nullable Takeover takeover, Runnable work) {
        Takeover outer = swap(takeover);
        try {
            if (takeover == null) {
                work.run();
            } else {
                Watchdog.watch(takeover.guard, work);
            }
        } finally {
            swap(outer);
        }
    }

    /** Fails the run or test if the step had to be interrupted. */
    public void afterStep() {
        Throwable failure = guard.takeInterruption();
        if (failure != null) {
            failures.accept(failure);
        }
    }

    /** Whether a timer or a job of some executor's is waiting on the loop. */
    public boolean hasWork() {
        return work.hasPending();
    }

    /** A task whose next step only sets or drops an executor's timer. Nobody can tell when that step is taken. */
    public @Nullable Fiber nextChore() {
        return work.nextChore();
    }

    /** Null unless the task is an executor's job. Then the task that gave it that, or itself if none did. */
    public @Nullable Fiber clientOf(Fiber task) {
        return work.clientOf(task);
    }

    /** Has each class ask the owner for its stream anew. */
    public void forgetStreams() {
        streams.clear();
    }

    boolean isSimulation() {
        return owner.simulation() != null;
    }

    /** A test's blocking call may wait for a real executor, while virtual time stands still for it. */
    boolean takesWork() {
        return isSimulation() || scheduler.isOnThisThread();
    }

    Instant instant() {
        Instant start = isSimulation() ? START_OF_A_RUN : Instant.ofEpochMilli(startMillis);
        return start.plusNanos(scheduler.clock().now());
    }

    long nanoTime() {
        return (isSimulation() ? NANO_TIME_OF_A_RUN : startNanos)
                + scheduler.clock().now();
    }

    /** Each class has its own, so that one which draws as it is initialised leaves the others' numbers as they were. */
    Random streamOf(String className) {
        return streams.computeIfAbsent(className, name -> owner.stream(FIRST_STREAM + name.hashCode()));
    }

    /** Fails the run or test, even if the caller's exception is caught. */
    <X extends Throwable> X fail(X failure) {
        scheduler.runOnLoop(() -> failures.accept(failure));
        return failure;
    }
}
