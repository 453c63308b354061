package dev.fermata.internal.testing;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.TimeoutError;
import dev.fermata.internal.engine.Nanos;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Unchecked;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The loop of one JUnit test. */
public final class TestLoop extends Driver {
    static final String USE_REAL_TIME = "@AsyncTest(realTime = true)";

    private static final long DEFAULT_STEP_LIMIT = 1_000_000;
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final ThreadLocal<@Nullable TestLoop> CURRENT = new ThreadLocal<>();

    private final Thread testThread = Thread.currentThread();
    private final Tenancy tenancy = new Tenancy();
    private final List<Throwable> unheard = new ArrayList<>();
    private boolean wasInterrupted;
    private boolean finished;
    private boolean jumpedPastAStage;
    private volatile long seed;

    public TestLoop(boolean realTime, long stepLimit) {
        super(realTime ? Loop.create() : Loop.withVirtualTime(), stepLimit);
        if (!realTime) {
            scheduler.setPoller(new NoNetwork());
        }
    }

    /** Sets the loop for the bodies that this thread runs, and returns the one before. */
    public static @Nullable TestLoop makeCurrent(@Nullable TestLoop loop) {
        TestLoop before = CURRENT.get();
        CURRENT.set(loop);
        return before;
    }

    /** Runs the body on the current test's loop, or else on one of its own. */
    public static void runOnCurrent(Coroutine<Void> body) {
        if (Scheduler.running() != null) {
            throw new IllegalStateException("An @AsyncTest or @AsyncBody method was called inside a running loop. Move"
                    + " the code that they share to an @Async method, and await that.");
        }
        TestLoop current = CURRENT.get();
        if (current == null) {
            new TestLoop(false, DEFAULT_STEP_LIMIT).runAlone(body);
        } else if (current.tryEnter()) {
            current.runAndLeave(body);
        } else {
            // JUnit runs a tear-down even while the method that timed out still hangs.
            new TestLoop(!current.scheduler.clock().virtual, DEFAULT_STEP_LIMIT).runAlone(body);
        }
    }

    private boolean tryEnter() {
        try {
            return tenancy.tryEnter();
        } catch (InterruptedException e) {
            throw Unchecked.rethrow(e);
        }
    }

    private void runAlone(Coroutine<Void> body) {
        runMain(body);
        finish();
        throwFailures();
    }

    private void runAndLeave(Coroutine<Void> body) {
        try {
            if (finished) {
                throw new IllegalStateException("The test timed out before this method began");
            }
            interrupted = false;
            runMain(body);
            // After a timeout, nobody hears what a separate thread throws. The first failure carries the others.
            if (interrupted && !failures.isEmpty() && !Thread.currentThread().equals(testThread)) {
                unheard.add(failures.get(0));
            }
            throwFailures();
        } finally {
            wasInterrupted |= interrupted;
            tenancy.leave();
        }
    }

    /** Ends the loop. If a method that timed out still hangs in it, that happens once the method has returned. */
    public void finishOrThrow(boolean timedOut) throws InterruptedException {
        if (!tenancy.tryEnter()) {
            finishOnAnotherThread();
            throw new IllegalStateException(
                    "The method that timed out ignores interrupts and still has the test's loop,"
                            + " so its tasks can't clean up until it returns. Look for a call that blocks, or a loop with no await.");
        }
        try {
            if (!timedOut && !wasInterrupted) {
                endLoop();
                throwFailures();
                return;
            }
        } finally {
            tenancy.leave();
        }
        // No timeout covers this thread, and what hung the test may hang its cleanup too.
        Thread cleaner = finishOnAnotherThread();
        cleaner.join(TimeUnit.NANOSECONDS.toMillis(PATIENCE_NANOS));
        if (cleaner.isAlive()) {
            cleaner.interrupt();
            throw new IllegalStateException("Five seconds after the timeout, the test's tasks were still cleaning up");
        }
        failures.addAll(0, unheard);
        throwFailures();
    }

    private Thread finishOnAnotherThread() {
        Thread cleaner = new Thread(
                () -> {
                    tenancy.enter();
                    try {
                        endLoop();
                    } finally {
                        tenancy.leave();
                    }
                },
                "fermata-test-cleanup");
        cleaner.setDaemon(true);
        cleaner.start();
        return cleaner;
    }

    private void endLoop() {
        finished = true;
        finish();
    }

    private void throwFailures() {
        if (!failures.isEmpty()) {
            Throwable first = withAdvice(failures.get(0));
            failures.stream().skip(1).forEach(first::addSuppressed);
            failures.clear();
            throw Unchecked.rethrow(first);
        }
    }

    private Throwable withAdvice(Throwable failure) {
        if (!jumpedPastAStage) {
            return failure;
        }
        String advice = "Virtual time jumped ahead while a task waited for a stage, a callback, a stream or a process."
                + " If another thread ends that, the clock didn't wait for it. Use " + USE_REAL_TIME + ".";
        if (failure instanceof TimeoutError) {
            return new IllegalStateException(advice, failure);
        }
        failure.addSuppressed(new IllegalStateException(advice));
        return failure;
    }

    @Override
    protected void fireTimers() {
        stepper.fireTimers(inOrder -> {});
    }

    @Override
    protected void step() {
        stepper.run(null);
        if (scheduler.poller() != null) {
            scheduler.poller().pollIfDue();
        }
    }

    @Override
    protected void idle() {
        long deadline = scheduler.firstDeadline();
        if (!scheduler.clock().virtual) {
            block(Nanos.until(deadline, scheduler.clock().now()));
        } else if (scheduler.threadCalls() > 0) {
            awaitNews(Nanos.FOREVER);
        } else if (deadline != Nanos.FOREVER) {
            jumpedPastAStage |= scheduler.callbacksAwaited() > 0 && !hasForeignWork();
            scheduler.clock().jumpTo(deadline);
        } else if (scheduler.callbacksAwaited() == 0) {
            stuck("");
        } else if (!awaitNews(PATIENCE_NANOS)) {
            stuck(" To wait over five seconds for another thread, use " + USE_REAL_TIME + ".");
        }
    }

    private void block(long nanos) {
        if (scheduler.poller() == null) {
            awaitNews(nanos);
        } else {
            scheduler.poller().idle(scheduler.hasNews() ? 0 : nanos);
        }
    }

    @Override
    protected String limitSetting() {
        return "@AsyncTest(stepLimit = ...)";
    }

    @Override
    protected void starting(Coroutine<?> body) {
        if (takeover != null) {
            seed = TestSeeds.next(body);
            takeover.forgetStreams();
        }
    }

    @Override
    public Random stream(long number) {
        return new Random(new SplittableRandom(seed).nextLong() ^ new SplittableRandom(number).nextLong());
    }

    @Override
    public @Nullable Object simulation() {
        return null;
    }
}
