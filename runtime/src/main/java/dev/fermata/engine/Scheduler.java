package dev.fermata.engine;

import static java.util.Objects.requireNonNull;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * A loop's ready queue, timers and live fibers. It belongs to one thread, takes no locks and never blocks: a driver
 * such as {@link Runner} calls {@link #turn} and does the idling.
 */
public final class Scheduler {
    private static final ThreadLocal<@Nullable Scheduler> RUNNING = new ThreadLocal<>();

    final Host host;
    final Clock clock;
    final TimerHeap timers = new TimerHeap();
    final Canceller canceller = new Canceller(this);
    final Set<Completion> unawaitedPromises = new LinkedHashSet<>();

    long jobsRun;

    /** The failure that {@link AsyncTraces} saw last, so that it looks only once at one that climbs many frames. */
    @Nullable
    WeakReference<Throwable> lastTraced;

    private final AtomicBoolean started = new AtomicBoolean();
    private @Nullable Thread thread;
    private @Nullable Job current;
    private @Nullable Job firstReady;
    private @Nullable Job lastReady;
    private @Nullable Fiber newest;
    private int fibersAdmitted;

    /** A reading of the clock made since the timers were last checked, or -1. */
    private long recentTime = -1;

    public Scheduler(Host host, Clock clock) {
        this.host = host;
        this.clock = clock;
    }

    /** The scheduler that is running on this thread, if any. */
    public static @Nullable Scheduler running() {
        return RUNNING.get();
    }

    /** The scheduler of a fiber. */
    public static Scheduler of(Fiber fiber) {
        return fiber.scheduler;
    }

    public Host host() {
        return host;
    }

    /** The fiber whose code is running, or null in a callback. */
    public @Nullable Fiber currentFiber() {
        return current instanceof Fiber fiber && fiber.status == Completion.RUNNING ? fiber : null;
    }

    /** Makes the error for a frame of the running fiber to throw when a cancel has passed through it. */
    public Throwable newCancellation() {
        return requireNonNull(currentFiber()).newCancellation();
    }

    public boolean hasStarted() {
        return started.get();
    }

    /** Refuses a run that can't start, before anything is used up by it. */
    public void checkCanStart() {
        if (running() != null) {
            throw new IllegalStateException(
                    "run() was called inside a running loop. Use await(...) or createTask(...) there instead.");
        }
        if (hasStarted()) {
            throw ranBefore();
        }
    }

    /** Binds it to this thread. */
    void start() {
        if (started.getAndSet(true)) {
            throw ranBefore();
        }
        thread = Thread.currentThread();
        RUNNING.set(this);
    }

    private static IllegalStateException ranBefore() {
        return new IllegalStateException(
                "A loop runs only once. Make a new one with Loop.create(), or call Asyncio.run(...).");
    }

    void end() {
        thread = null;
        current = null;
        RUNNING.set(null);
    }

    /** Only meaningful once it has started. */
    boolean hasEnded() {
        return thread == null;
    }

    void checkThread() {
        Thread owner = thread;
        if (owner != Thread.currentThread() && owner != null) {
            throw new IllegalStateException("This belongs to the loop on thread \"" + owner.getName()
                    + "\" and is not thread-safe. Use it from that loop's own tasks and callbacks instead.");
        }
    }

    /** Queues a new fiber, and returns its number. */
    int admit(Fiber fiber) {
        fiber.older = newest;
        if (newest != null) {
            newest.newer = fiber;
        }
        newest = fiber;
        enqueue(fiber);
        return ++fibersAdmitted;
    }

    void retire(Fiber fiber) {
        Fiber older = fiber.older;
        Fiber newer = fiber.newer;
        if (older != null) {
            older.newer = newer;
        }
        if (newer != null) {
            newer.older = older;
        } else {
            newest = older;
        }
        fiber.older = null;
        fiber.newer = null;
    }

    boolean hasLiveFibers() {
        return newest != null;
    }

    /** The fibers that have not ended, oldest first. */
    List<Fiber> liveFibers() {
        Fiber oldest = newest;
        while (oldest != null && oldest.older != null) {
            oldest = oldest.older;
        }
        List<Fiber> live = new ArrayList<>();
        for (Fiber fiber = oldest; fiber != null; fiber = fiber.newer) {
            live.add(fiber);
        }
        return live;
    }

    void enqueue(Job job) {
        Job last = lastReady;
        if (last == null) {
            firstReady = job;
        } else {
            last.nextReady = job;
        }
        lastReady = job;
    }

    /** Queues the job after a delay, which may be zero or {@link Nanos#FOREVER}. */
    void schedule(Job job, long nanos) {
        if (nanos == 0) {
            enqueue(job);
        } else {
            setTimer(job, nanos);
        }
    }

    private void setTimer(Job job, long nanos) {
        recentTime = clock.now();
        if (nanos < Nanos.FOREVER - recentTime) {
            timers.add(job, recentTime + nanos);
        }
    }

    /** Queues a user's callback about a fiber, or runs it now if there is no loop left to do so. */
    void callSoon(Runnable callback, Fiber subject) {
        Job job = new Job() {
            @Override
            void run() {
                try {
                    callback.run();
                } catch (Throwable failure) {
                    host.report("A callback of " + subject + " failed", failure, subject);
                }
            }
        };
        if (hasEnded()) {
            job.run();
        } else {
            enqueue(job);
        }
    }

    boolean hasReadyJobs() {
        return firstReady != null;
    }

    /** Queues the timers that are due, then runs the jobs that are ready by now, stopping early if the goal ends. */
    void turn(Completion goal) {
        fireTimers();
        Job last = lastReady;
        boolean more = last != null;
        while (more && !goal.hasEnded()) {
            more = runNext() != last;
        }
    }

    private void fireTimers() {
        if (timers.firstDeadline() != Nanos.FOREVER) {
            // An old reading can only make a timer late, and by one turn at most.
            long now = recentTime >= 0 && hasReadyJobs() ? recentTime : clock.now();
            while (timers.firstDeadline() <= now) {
                Job due = timers.removeFirst();
                due.timerFired();
                enqueue(due);
            }
        }
        recentTime = -1;
    }

    /** Runs the first ready job, and returns it. */
    Job runNext() {
        Job job = dequeue();
        current = job;
        jobsRun++;
        job.run();
        return job;
    }

    Job dequeue() {
        Job job = requireNonNull(firstReady);
        Job next = job.nextReady;
        firstReady = next;
        if (next == null) {
            lastReady = null;
        } else {
            job.nextReady = null;
        }
        return job;
    }
}
