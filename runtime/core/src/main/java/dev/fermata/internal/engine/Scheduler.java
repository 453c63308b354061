package dev.fermata.internal.engine;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A loop's ready queue, timers and live fibers. It belongs to one thread at a time, takes no locks and never blocks: a
 * driver calls {@link #turn} and does the idling.
 */
public final class Scheduler {
    static final long TICK_NANOS = 100_000_000;

    /** How many jobs one reading of the clock serves to date new fibers. */
    private static final int JOBS_PER_READING = 256;

    /** How many turns a host's own call may run, so that tasks which keep waking each other can't hold it for ever. */
    private static final int MAX_TURNS_AT_ONCE = 100;

    /** How long an idle loop waits before it looks for leftovers that have become unreachable. */
    public static final long SWEEP_NANOS = 500_000_000;

    /** How much a step may get without waiting, before the other tasks get a turn. */
    private static final int BUDGET = 128;

    private static final AtomicLong SERIALS = new AtomicLong();

    @SuppressWarnings("NonFinalStaticField")
    private static volatile boolean anyCarrier;

    final SchedulerHooks hooks;
    final Clock clock;
    final Inbox inbox = new Inbox();
    final Leftovers loose = new Leftovers(this);
    private final Leftovers generators = new Leftovers(this);

    final long serial = SERIALS.getAndIncrement();
    final ReadyQueue ready = new ReadyQueue();
    /** The ready jobs that a host's call leaves for a turn of their own. */
    private final ReadyQueue setAside = new ReadyQueue();

    final Timers timers = new Timers();
    final LiveFibers live = new LiveFibers();
    final Canceller canceller = new Canceller(this);

    Environment environment = Environment.REAL;
    long jobsRun;

    private int threadCalls;
    private int callbacksAwaited;
    private volatile long graceNanos = 5_000_000_000L;
    private boolean isShutdownRequested;
    private @Nullable StepWatcher watcher;
    private @Nullable Poller poller;

    private final AtomicBoolean started = new AtomicBoolean();
    private @Nullable Hosting hosting;
    private volatile boolean ended;
    private @Nullable Throwable endReason;

    /** The thread that may touch it, which for a hosted loop includes the time between turns. */
    private volatile @Nullable Thread thread;

    /** The thread that is inside it. */
    private @Nullable Thread entered;

    /** Those of {@link #thread}, which saves a host's call the look-up. */
    private @Nullable ThreadLoops loops;

    /** Whether it is listed there as a guest. */
    private boolean isGuest;

    private boolean clearsInterrupts;
    private boolean carries;
    private long nextSweep;
    private long spender;
    private int spent;

    private int fibersAdmitted;
    private int coarseTime;
    private long coarseTimeLasts;

    /** When a driver that only lets its host visit must take a turn, so that this reading isn't used for longer. */
    private long coarseTimeExpires = Nanos.FOREVER;

    /** A reading of the clock made since the timers were last checked, or -1. */
    private long recentTime = -1;

    public Scheduler(SchedulerHooks hooks, Clock clock) {
        this.hooks = hooks;
        this.clock = clock;
    }

    /** The scheduler whose code is running on this thread, or else the oldest that is hosted there. */
    public static @Nullable Scheduler running() {
        return ThreadLoops.running();
    }

    /** The scheduler of a fiber. */
    public static Scheduler of(Fiber fiber) {
        return fiber.scheduler;
    }

    public SchedulerHooks hooks() {
        return hooks;
    }

    public Clock clock() {
        return clock;
    }

    public Inbox inbox() {
        return inbox;
    }

    public Environment environment() {
        return environment;
    }

    /** Failures and values that somebody may yet come for. */
    public Leftovers loose() {
        return loose;
    }

    /** Generators that have started. The action of each makes a task that stops it. */
    public Leftovers generators() {
        return generators;
    }

    public long jobsRun() {
        return jobsRun;
    }

    /** How many calls on other threads are under way. Virtual time stands still for them. */
    public int threadCalls() {
        return threadCalls;
    }

    public void countThreadCalls(int change) {
        threadCalls += change;
    }

    /** How many stages and callbacks are awaited. With any, a loop that has no timer is not yet deadlocked. */
    public int callbacksAwaited() {
        return callbacksAwaited;
    }

    public void countCallbacks(int change) {
        callbacksAwaited += change;
    }

    /** How long SIGTERM leaves for cleanup. */
    public long graceNanos() {
        return graceNanos;
    }

    public void setGraceNanos(long graceNanos) {
        this.graceNanos = graceNanos;
    }

    public boolean isShutdownRequested() {
        return isShutdownRequested;
    }

    public void setShutdownRequested(boolean isShutdownRequested) {
        this.isShutdownRequested = isShutdownRequested;
    }

    public @Nullable StepWatcher watcher() {
        return watcher;
    }

    public void setWatcher(@Nullable StepWatcher watcher) {
        this.watcher = watcher;
    }

    public @Nullable Poller poller() {
        return poller;
    }

    public void setPoller(Poller poller) {
        this.poller = poller;
    }

    /** Reserves it for the caller to drive, on a host or not. Returns false if somebody else was first. */
    public boolean claim(@Nullable Hosting hostedBy) {
        if (started.getAndSet(true)) {
            return false;
        }
        hosting = hostedBy;
        hooks.started();
        return true;
    }

    /** Has it clear the interrupt flag after each step, on a thread that the user didn't give to {@code run}. */
    public void clearInterrupts() {
        clearsInterrupts = true;
    }

    /** Makes it this thread's running scheduler, and returns the one that was. */
    public @Nullable Scheduler enter() {
        entered = Thread.currentThread();
        if (thread != entered || loops == null || !isGuest) {
            thread = entered;
            loops = ThreadLoops.get();
            isGuest = false;
        }
        Scheduler outer = loops.active;
        loops.active = this;
        return outer;
    }

    /** Undoes {@link #enter}. Unless it has ended, it then belongs to the given thread. */
    public void leave(@Nullable Scheduler outer, Thread owner) {
        ThreadLoops own = requireNonNull(loops);
        own.active = outer;
        entered = null;
        if (ended) {
            thread = null;
            loops = null;
            own.dropDeparted();
            own.dropIfUnused();
        } else if (owner != Thread.currentThread()) {
            thread = owner;
        } else if (!isGuest) {
            own.addGuest(this);
            isGuest = true;
        }
    }

    /** Undoes {@link #enter}, and leaves it to no thread. */
    public void pause(@Nullable Scheduler outer) {
        ThreadLoops.get().active = outer;
        forgetTime();
        entered = null;
        thread = null;
    }

    /** Ends it, for this reason if it was not meant to end. The driver must be inside. */
    public void end(@Nullable Throwable reason) {
        inbox.refuse(Inbox.NEWS);
        ended = true;
        endsFor(reason);
        readMail();
        if (poller != null) {
            runGuarded(poller::close, "Closing the loop's sockets");
        }
        thread = null;
        entered = null;
        ThreadLoops.get().active = null;
        for (Job job : ready.toList()) {
            if (job instanceof Fiber fiber) {
                fiber.tellStarter();
            }
        }
        live.toList().forEach(Fiber::tellStarter);
        hooks.ended(reason);
    }

    /** Notes why it has to end, although it was not meant to. */
    public void endsFor(@Nullable Throwable reason) {
        endReason = reason;
    }

    /** Null unless it has to end, although it was not meant to. */
    public @Nullable Throwable endReason() {
        return endReason;
    }

    /** Gives up on the live fibers and runs no more jobs, but lets go of what they hold and loses no failure. */
    public void abandon() {
        readMail();
        for (Fiber fiber : live.toList()) {
            Waiter waiter = Fibers.waiter(fiber);
            if (waiter != null) {
                runGuarded(waiter::cancelled, "Abandoning a task");
            }
        }
        for (Job job : ready.toList()) {
            if (job instanceof Completion completion) {
                completion.reportIfUnawaited();
            }
        }
        boolean more = true;
        while (more) {
            more = loose.finishOldest();
        }
    }

    public boolean hasStarted() {
        return started.get();
    }

    public boolean hasEnded() {
        return ended;
    }

    public boolean isHosted() {
        return hosting != null;
    }

    /** Null before it starts and after it has ended. */
    public @Nullable Thread thread() {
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

    /** Passes on news from any thread: now on the loop's own, otherwise between two turns. False if it has ended. */
    public boolean runOnLoop(Runnable news) {
        if (entered != Thread.currentThread() && hosting != null) {
            StackHeadroom.require();
        }
        return runIfOnThread(news, null) || inbox.post(Inbox.NEWS, news);
    }

    /**
     * Runs the news now if this is the loop's thread, and otherwise returns false.
     *
     * @param atOnce the tree whose tasks a host's own call runs too, as far as the news makes them ready
     */
    public boolean runIfOnThread(Runnable news, @Nullable TaskTree atOnce) {
        if (entered == Thread.currentThread()) {
            news.run();
            return true;
        }
        return isOnThisThread() && hosting != null && hosting.visit(news, atOnce);
    }

    /** Runs the news, and then what that leads to in one tree. All other jobs keep their order, and wait. */
    public void runTree(Runnable news, TaskTree tree) {
        setAside.takeAll(ready);
        try {
            news.run();
            int turns = 0;
            Job lastOfTurn = ready.last;
            for (Job job = ready.first(); job != null && turns < MAX_TURNS_AT_ONCE; ) {
                Job next = job.runsWith(tree) ? run(job) : putAside(job);
                if (job == lastOfTurn) {
                    lastOfTurn = ready.last;
                    turns++;
                }
                job = next;
            }
        } finally {
            setAside.takeAll(ready);
            ready.takeAll(setAside);
        }
    }

    private @Nullable Job putAside(Job first) {
        Job next = ready.movePast(first, false);
        setAside.add(first);
        return next;
    }

    /** Whether a blocking wait of the calling thread would keep the loop from running. */
    public boolean needsThisThread() {
        return isOnThisThread() && (entered == Thread.currentThread() || hosting == null || !hosting.canRunElsewhere());
    }

    /** Runs code whose failure must go to the exception handler and no further. */
    public void runGuarded(Runnable code, String what) {
        try {
            code.run();
        } catch (Throwable failure) {
            hooks.report(what + " failed", failure, null);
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
                    hooks.report(
                            subject == null ? "A callback failed" : "A callback of " + subject + " failed",
                            failure,
                            subject);
                }
            }
        };
        if (ended) {
            job.run();
        } else {
            enqueue(job);
        }
    }

    /** The fiber whose code is running, or null in a callback. */
    public @Nullable Fiber currentFiber() {
        return ready.first() instanceof Fiber fiber && fiber.status == Completion.RUNNING ? fiber : null;
    }

    public boolean hasLiveFibers() {
        return !live.isEmpty();
    }

    /** The fibers that have not ended, oldest first. Another thread gets a rough answer. */
    public List<Fiber> liveFibers() {
        return live.toList();
    }

    /** Queues a new fiber, and returns its number. */
    int admit(Fiber fiber) {
        live.add(fiber);
        enqueue(fiber);
        return ++fibersAdmitted;
    }

    /** The time in ticks. A reading of the clock costs a third of a spawn, so fibers that are made together share one. */
    int coarseTime() {
        if (jobsRun >= coarseTimeLasts || entered == null) {
            long now = clock.now();
            coarseTime = (int) (now / TICK_NANOS);
            coarseTimeExpires = Math.min(coarseTimeExpires, now + TICK_NANOS);
            coarseTimeLasts = jobsRun + JOBS_PER_READING;
        }
        return coarseTime;
    }

    /** Has the next new fiber read the clock. */
    public void forgetTime() {
        coarseTimeLasts = 0;
        coarseTimeExpires = Nanos.FOREVER;
    }

    /** When a hosted loop needs its next turn at the latest, or {@link Nanos#FOREVER}. */
    public long nextTurnBy() {
        long due = Math.min(timers.firstDeadline(), coarseTimeExpires);
        return hasLeftovers() && !clock.isHostsOwn() ? Math.min(due, nextSweep) : due;
    }

    /** Whether it must look now and then for what the garbage collector has found, even if it is idle. */
    public boolean hasLeftovers() {
        return !loose.isEmpty() || !generators.isEmpty();
    }

    /** Counts something that a task gets without waiting, and returns whether it must give the others a turn first. */
    public boolean spend(int cost) {
        spent = spender == jobsRun ? Math.min(spent, BUDGET) + cost : cost;
        spender = jobsRun;
        return spent > BUDGET;
    }

    void enqueue(Job job) {
        wakeIfResting();
        ready.add(job);
    }

    /** A hosted loop between its turns has to be told of new work. */
    void wakeIfResting() {
        if (entered == null && hosting != null) {
            hosting.wake();
        }
    }

    /** Sets no timer for {@link Nanos#FOREVER}. */
    void setTimer(Job job, long nanos) {
        recentTime = clock.now();
        if (nanos < Nanos.FOREVER - recentTime) {
            timers.add(job, recentTime + nanos);
        }
    }

    /** The earliest deadline, or {@link Nanos#FOREVER} if there is none. */
    public long firstDeadline() {
        return timers.firstDeadline();
    }

    public boolean hasReadyJobs() {
        return !ready.isEmpty();
    }

    /** Whether there is mail or an interrupt. */
    public boolean hasNews() {
        return inbox.hasMail() || Thread.currentThread().isInterrupted();
    }

    /** Takes in what other threads and the garbage collector have to tell. */
    public void readMail() {
        forgetTime();
        inbox.drain(this);
        loose.sweep();
        generators.sweep();
        if (hosting != null && hasLeftovers()) {
            nextSweep = clock.now() + SWEEP_NANOS;
        }
    }

    /**
     * Queues the timers that are due, then runs the jobs that are ready by now. Given a goal, it stops as soon as that has
     * ended, and otherwise takes further turns for as long as the driver would have nothing to do between them.
     */
    public void turn(@Nullable Completion goal) {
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

    /** Runs one job, or returns false if none is ready. */
    public boolean runNext() {
        Job first = ready.first();
        if (first != null) {
            run(first);
        }
        return first != null;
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
    private @Nullable Job run(Job first) {
        try {
            noticeCarriers(null);
            if (watcher == null) {
                first.run();
            } else {
                runWatched(first, watcher);
            }
            noticeCarriers(first);
        } catch (Throwable failure) {
            recover(first, failure);
        }
        if (clearsInterrupts) {
            Thread.interrupted();
        }
        jobsRun++;
        return ready.movePast(first, first.hasYielded());
    }

    /** Has every loop swap contexts around its steps, from those that are running now. */
    public static void carryContexts() {
        anyCarrier = true;
    }

    private void noticeCarriers(@Nullable Job justRan) {
        if (anyCarrier && !carries) {
            carries = true;
            hooks.startCarrying(justRan instanceof Fiber fiber ? fiber : null);
        }
    }

    private void recover(Job job, Throwable failure) {
        if (!job.takeFailure(failure)) {
            hooks.report("A step of the loop failed", failure, null);
        }
    }

    private static void runWatched(Job job, StepWatcher watcher) {
        Fiber fiber = job instanceof Fiber running && !running.hasEnded() ? running : null;
        watcher.runStep(fiber, job);
    }
}
