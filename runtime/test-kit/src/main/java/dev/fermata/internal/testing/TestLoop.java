package dev.fermata.internal.testing;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.TimeoutError;
import dev.fermata.internal.engine.Nanos;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Unchecked;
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

    private boolean jumpedPastAStage;
    private volatile long seed;

    public TestLoop(boolean realTime, long stepLimit) {
        super(realTime ? Loop.create() : Loop.withVirtualTime(), stepLimit);
        if (!realTime) {
            scheduler.poller = new NoNetwork();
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
        TestLoop used = current != null ? current : new TestLoop(false, DEFAULT_STEP_LIMIT);
        used.runMain(body);
        if (current == null) {
            used.finish();
        }
        used.throwFailures();
    }

    /** Does nothing if a test that timed out still holds the loop. */
    public void finishOrThrow() {
        if (!isBusy()) {
            finish();
            throwFailures();
        }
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
        if (scheduler.poller != null) {
            scheduler.poller.pollIfDue();
        }
    }

    @Override
    protected void idle() {
        long deadline = scheduler.firstDeadline();
        if (!scheduler.clock.virtual) {
            block(Nanos.until(deadline, scheduler.clock.now()));
        } else if (scheduler.threadCalls > 0) {
            awaitNews(Nanos.FOREVER);
        } else if (deadline != Nanos.FOREVER) {
            jumpedPastAStage |= scheduler.callbacksAwaited > 0 && !hasForeignWork();
            scheduler.clock.jumpTo(deadline);
        } else if (scheduler.callbacksAwaited == 0) {
            stuck("");
        } else if (!awaitNews(PATIENCE_NANOS)) {
            stuck(" To wait over five seconds for another thread, use " + USE_REAL_TIME + ".");
        }
    }

    private void block(long nanos) {
        if (scheduler.poller == null) {
            awaitNews(nanos);
        } else {
            scheduler.poller.idle(scheduler.hasNews() ? 0 : nanos);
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
