package dev.fermata.internal.testing;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.ExceptionContext;
import dev.fermata.Loop;
import dev.fermata.Task;
import dev.fermata.internal.agent.Agent;
import dev.fermata.internal.driver.LoopShutdown;
import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Stepper;
import dev.fermata.internal.loop.LoopCore;
import dev.fermata.internal.primitive.Tasks;
import dev.fermata.internal.takeover.Takeover;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Runs coroutines on a loop, one after another, and collects what fails: a coroutine, a report, a deadlock or the limit of
 * steps. Between them the loop belongs to no thread.
 */
public abstract class Driver implements Takeover.Owner {
    static {
        // Until this has run, no class that extends or implements one of the runtime's internal types can be loaded.
        Agent.exportRuntime();
    }

    public final Loop loop;
    protected final Scheduler scheduler;
    protected final Stepper stepper;

    /** Null in real time. */
    protected final @Nullable Takeover takeover;

    /** In the order that they happened. */
    protected final List<Throwable> failures = new ArrayList<>();

    protected boolean interrupted;

    private final long stepLimit;
    private volatile @Nullable Thread thread;
    private long stepsLeft;

    /** Whether the work that it is running can't get any further. */
    private boolean halted;

    @SuppressWarnings("this-escape") // The takeover only stores it.
    protected Driver(Loop loop, long stepLimit) {
        this.loop = loop;
        this.stepLimit = stepLimit;
        LoopCore core = LoopCore.of(loop);
        core.unhandled = this::reported;
        scheduler = core.scheduler;
        scheduler.setWatcher(null);
        stepper = new Stepper(scheduler);
        if (scheduler.clock().virtual) {
            Agent.install();
        }
        takeover = scheduler.clock().virtual ? new Takeover(scheduler, this, this::fail) : null;
    }

    /** Runs one of the jobs that are ready. */
    protected abstract void step();

    /** Queues what is due. */
    protected abstract void fireTimers();

    /** Called when nothing is ready. It lets time pass, waits for news or calls {@link #stuck}. */
    protected abstract void idle();

    /** Where to set the limit of steps, for its error. */
    protected abstract String limitSetting();

    /** Called before each body runs. */
    protected void starting(Coroutine<?> body) {}

    /** Whether a timer or a job that it has taken from some executor is waiting, and so may end an awaited stage. */
    protected final boolean hasForeignWork() {
        return takeover != null && takeover.hasWork();
    }

    /** Called with each failure. */
    protected void failed(Throwable failure) {}

    protected void reported(ExceptionContext report) {
        fail(report.exception().orElseGet(() -> new IllegalStateException(report.message())));
    }

    protected final void fail(Throwable failure) {
        if (failures.stream().noneMatch(known -> isSame(known, failure))) {
            failures.add(failure);
            failed(failure);
        }
    }

    @SuppressWarnings("ReferenceEquality") // An exception's own equals may take two failures for one.
    private static boolean isSame(Throwable a, Throwable b) {
        return a == b;
    }

    /** Gives up on the work. After an earlier failure, that is no news. */
    protected final void halt(Supplier<Throwable> reason) {
        halted = true;
        if (failures.isEmpty()) {
            fail(reason.get());
        }
    }

    protected final void stuck(String advice) {
        halt(() -> new IllegalStateException(
                "Deadlock: every task is waiting, and there is no timer for virtual time to jump to." + advice + "\n"
                        + loop.dumpTasks()));
    }

    /** Runs the body as a task. At the first failure it cancels that, and waits for its cleanup. */
    protected final void runMain(Coroutine<?> body) {
        starting(body);
        inside(() -> {
            Task<?> main = Tasks.start(scheduler, body).named("main");
            Completions.markDelivered(main);
            int known = failures.size();
            renewLimit();
            while (!main.isDone() && !halted && failures.size() == known) {
                advance();
            }
            boolean stopped = main.cancel();
            renewLimit();
            runUntilEnded(main);
            Throwable failure = Completions.failure(main);
            if (failure != null && !(stopped && main.isCancelled())) {
                fail(failure);
            }
        });
    }

    /** Cancels and awaits the tasks that are left, and ends the loop. */
    protected final void finish() {
        inside(() -> {
            try {
                renewLimit();
                LoopShutdown cleanup = new LoopShutdown(scheduler);
                while (!halted && !cleanup.isDone()) {
                    Fiber awaited = cleanup.step();
                    if (awaited != null) {
                        runUntilEnded(awaited);
                    }
                }
                if (halted) {
                    scheduler.abandon();
                }
            } finally {
                scheduler.end(null);
            }
        });
    }

    private void inside(Runnable work) {
        if (scheduler.claim(null)) {
            scheduler.inbox().wakeThrough(this::wake);
        }
        Scheduler outer = scheduler.enter();
        thread = Thread.currentThread();
        try {
            Takeover.run(takeover, work);
        } finally {
            thread = null;
            scheduler.pause(outer);
        }
    }

    private void renewLimit() {
        stepsLeft = stepLimit;
        halted = false;
    }

    private void runUntilEnded(Completion goal) {
        while (!Completions.isDone(goal) && !halted) {
            advance();
        }
    }

    private void advance() {
        scheduler.readMail();
        fireTimers();
        if (Thread.interrupted()) {
            interrupted = true;
            halt(() -> new InterruptedException("Interrupted. The tasks stood at:\n" + loop.dumpTasks()));
        } else if (scheduler.isShutdownRequested()) {
            scheduler.setShutdownRequested(false);
            halt(() -> new CancelledError("The loop was shut down"));
        } else if (!scheduler.hasReadyJobs()) {
            idle();
        } else if (stepsLeft-- > 0) {
            step();
            if (takeover != null) {
                takeover.afterStep();
            }
        } else {
            halt(() -> new IllegalStateException(
                    "Passed the limit of " + stepLimit + " steps. If it isn't spinning, raise " + limitSetting()
                            + ". The tasks stood at:\n" + loop.dumpTasks()));
        }
    }

    /** Waits for at most this long in real time, and returns whether there is news. */
    protected final boolean awaitNews(long nanos) {
        long start = System.nanoTime();
        for (long left = nanos; left > 0 && !scheduler.hasNews(); left = nanos - (System.nanoTime() - start)) {
            LockSupport.parkNanos(this, left);
        }
        return scheduler.hasNews();
    }

    /** Is called by whoever posts to the loop. */
    public void wake() {
        LockSupport.unpark(thread);
    }
}
