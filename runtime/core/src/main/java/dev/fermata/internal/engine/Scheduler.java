package dev.fermata.internal.engine;

import static java.util.Objects.requireNonNull;

import java.lang.ref.WeakReference;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A loop's ready queue, timers and live fibers. It belongs to one thread, takes no locks and never blocks: a driver
 * such as {@link Runner} calls {@link #turn} and does the idling.
 */
public final class Scheduler {
    private static final ThreadLocal<@Nullable Scheduler> RUNNING = new ThreadLocal<>();

    final Host host;
    final Clock clock;
    final ReadyQueue ready = new ReadyQueue();
    final TimerHeap timers = new TimerHeap();
    final LiveFibers live = new LiveFibers();
    final Canceller canceller = new Canceller(this);
    /** Failures that are reported at the end, unless somebody takes them first. */
    final Set<Completion> heldFailures = new LinkedHashSet<>();

    final CompletableFuture<@Nullable Void> ending = new CompletableFuture<>();

    /** How many calls on other threads are under way. Virtual time stands still for them. */
    public int threadCalls;

    /** How many of the JDK's futures are awaited. With any, a loop that has no timer is not yet deadlocked. */
    public int stagesAwaited;

    long jobsRun;
    boolean shutdownRequested;
    boolean hosted;

    /** The driver of a hosted loop between its turns, when it has to be told of new work. */
    @Nullable
    Idler resting;

    @Nullable
    Poller poller;

    /** The failure that {@link AsyncTraces} saw last, so that it looks only once at one that climbs many frames. */
    @Nullable
    WeakReference<Throwable> lastTraced;

    private final AtomicBoolean started = new AtomicBoolean();
    private final Inbox inbox = new Inbox();
    private final boolean reportsSlowSteps = SlowSteps.areReported();
    private @Nullable Thread thread;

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

    public Inbox inbox() {
        return inbox;
    }

    /** Passes on news from any thread: now on the loop's own, otherwise between two turns. It must not throw. */
    public void runOnLoop(Runnable news) {
        if (isOnThisThread()) {
            news.run();
        } else {
            inbox.post(Inbox.NEWS, news);
        }
    }

    /** The loop's poller, which the first call makes. */
    public Poller poller(Supplier<Poller> opener) {
        if (hosted) {
            throw new IllegalStateException(
                    "Fermata's sockets need a loop that owns its thread, and this one is hosted by Loop.on(...). Use the host's own networking and await its futures, or a loop from Loop.create().");
        }
        if (poller == null) {
            poller = opener.get();
            inbox.wakeThrough(poller);
        }
        return poller;
    }

    /** Asks for the cleanup to start, and gives the future of the loop's end. Safe from any thread. */
    public CompletableFuture<@Nullable Void> shutdown() {
        inbox.refuse(Inbox.TASK);
        inbox.post(Inbox.NEWS, () -> shutdownRequested = true);
        return ending.copy();
    }

    /** The fiber whose code is running, or null in a callback. */
    public @Nullable Fiber currentFiber() {
        return ready.first() instanceof Fiber fiber && fiber.status == Completion.RUNNING ? fiber : null;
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

    /** Reserves it for the caller to drive. Returns false if somebody else was first. */
    public boolean claim() {
        return !started.getAndSet(true);
    }

    public static IllegalStateException ranBefore() {
        return new IllegalStateException(
                "A loop runs only once, and this one has run, is hosted or was shut down. Make a new one with Loop.create(), or call Asyncio.run(...).");
    }

    void bindToThisThread() {
        thread = Thread.currentThread();
        RUNNING.set(this);
    }

    void end() {
        inbox.refuse(Inbox.NEWS);
        if (poller != null) {
            poller.close();
        }
        thread = null;
        RUNNING.set(null);
        ending.complete(null);
    }

    /** Only meaningful once it has started. */
    boolean hasEnded() {
        return thread == null;
    }

    @Nullable
    Thread thread() {
        return thread;
    }

    public boolean isOnThisThread() {
        return thread == Thread.currentThread();
    }

    public void checkThread() {
        Thread owner = thread;
        if (owner != Thread.currentThread() && owner != null) {
            throw new IllegalStateException("This belongs to the loop on thread \"" + owner.getName()
                    + "\" and is not thread-safe. Use it from that loop's own tasks, or through loop.execute(...).");
        }
    }

    /** Queues a new fiber, and returns its number. */
    int admit(Fiber fiber) {
        live.add(fiber);
        enqueue(fiber);
        return ++fibersAdmitted;
    }

    void enqueue(Job job) {
        ready.add(job);
        wakeIfResting();
    }

    void wakeIfResting() {
        if (resting != null) {
            resting.wake();
        }
    }

    /** Sets no timer for {@link Nanos#FOREVER}. */
    void setTimer(Job job, long nanos) {
        recentTime = clock.now();
        if (nanos < Nanos.FOREVER - recentTime) {
            timers.add(job, recentTime + nanos);
        }
    }

    /** Queues a user's callback, which may be about a fiber, or runs it now if there is no loop left to do so. */
    public void callSoon(Runnable callback, @Nullable Fiber subject) {
        Job job = new Job() {
            @Override
            void run() {
                try {
                    callback.run();
                } catch (Throwable failure) {
                    host.report(
                            subject == null ? "A callback failed" : "A callback of " + subject + " failed",
                            failure,
                            subject);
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
        return !ready.isEmpty();
    }

    /**
     * Queues the timers that are due, then runs the jobs that are ready by now. Given a goal, it stops as soon as that has
     * ended, and otherwise takes further turns for as long as the driver would have nothing to do between them.
     */
    void turn(@Nullable Completion goal) {
        fireTimers();
        Job lastOfTurn = ready.last;
        Job job = ready.first();
        while (job != null && (goal == null || !goal.hasEnded())) {
            Job next = run(job);
            if (job == lastOfTurn) {
                if (goal == null || next == null || poller != null || hasNews()) {
                    return;
                }
                fireTimers();
                lastOfTurn = ready.last;
            }
            job = next;
        }
    }

    /** Whether there is mail or an interrupt. */
    boolean hasNews() {
        return inbox.hasMail() || Thread.currentThread().isInterrupted();
    }

    private void fireTimers() {
        if (timers.firstDeadline() == Nanos.FOREVER) {
            return;
        }
        // An old reading can only make a timer late, and by one turn at most.
        long now = recentTime >= 0 && hasReadyJobs() ? recentTime : clock.now();
        recentTime = -1;
        while (timers.firstDeadline() <= now) {
            timers.removeFirst().timerFired();
        }
    }

    /** Runs the first ready job, and returns the one that is first afterwards. */
    @Nullable
    Job run(Job first) {
        if (reportsSlowSteps) {
            SlowSteps.run(first, host);
        } else {
            first.run();
        }
        jobsRun++;
        return ready.movePast(first, first.hasYielded());
    }
}
