package dev.fermata.rules.support;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fermata.Awaitable;
import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.ExceptionContext;
import dev.fermata.Loop;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeEach;

/** A virtual-time loop, a timestamped log, and the small coroutines that the rule tests are built from. */
public abstract class Scenario {
    protected final Loop loop = Loop.withVirtualTime();
    protected final IOException failure = new IOException("failure");
    protected final List<ExceptionContext> reports = new ArrayList<>();
    private final List<String> log = new ArrayList<>();

    /** Reports go to the log too, so a test that checks the log also checks that none came unexpected. */
    @BeforeEach
    protected final void logReports() {
        loop.setExceptionHandler((reporter, context) -> {
            reports.add(context);
            log(context.exception()
                    .map(thrown -> "reported " + describe(thrown))
                    .orElse("warned"));
        });
    }

    /** Logs the text after the time in milliseconds. */
    protected final void log(Object text) {
        log.add(loop.time().toMillis() + " " + text);
    }

    protected final void assertLog(String... lines) {
        assertThat(log).containsExactlyElementsIn(lines).inOrder();
    }

    public static String describe(Throwable thrown) {
        boolean byMessage = thrown instanceof IOException;
        return byMessage ? thrown.getMessage() : thrown.getClass().getSimpleName();
    }

    /** Awaits, logs the value or what was thrown, and ends normally. */
    @Async
    @SuppressWarnings("swallowed-cancellation")
    protected final Coroutine<Void> logOutcome(Awaitable<?> awaitable) {
        try {
            Object value = await(awaitable);
            log("got " + value);
        } catch (Throwable thrown) {
            log("threw " + describe(thrown));
        }
        return done();
    }

    /** Runs the subject as a task, cancels it at each of the given times, and logs its outcome. */
    protected final void runCancelling(Coroutine<?> subject, long... cancelTimes) {
        loop.run(async(() -> {
            Task<?> task = createTask(subject);
            for (long time : cancelTimes) {
                createTask(after(time, task::cancel));
            }
            await(logOutcome(task));
        }));
    }

    @Async
    public static Coroutine<Void> after(long ms, Runnable action) {
        await(sleepMs(ms));
        action.run();
        return done();
    }

    @Async
    public static <T> Coroutine<T> valueAfter(long ms, T value) {
        await(sleepMs(ms));
        return result(value);
    }

    @Async
    public static Coroutine<String> failAfter(long ms, Throwable thrown) {
        await(sleepMs(ms));
        throw Scenario.<RuntimeException>unchecked(thrown);
    }

    @Async
    public static Coroutine<String> failAtOnce(Throwable thrown) {
        throw Scenario.<RuntimeException>unchecked(thrown);
    }

    @Async
    public static <T> Coroutine<T> awaiting(Awaitable<T> awaitable) {
        return result(await(awaitable));
    }

    /** Starts the work as any method that returns a future does: on the current loop, or else on the shared one. */
    @Async
    public static <T> CompletableFuture<T> futureOf(Coroutine<T> work) {
        return completedFuture(await(work));
    }

    /** Logs its name when it starts, and never suspends. */
    @Async
    protected final Coroutine<String> announce(String name) {
        log(name);
        return result(name);
    }

    /** Waits for an hour. When cancelled, it takes a while to clean up. */
    @Async
    protected final Coroutine<String> tidy(String name, long cleanupMs) {
        try {
            await(sleep(3600.0));
            return result(name);
        } finally {
            await(sleepMs(cleanupMs));
            log(name + " cleaned up");
        }
    }

    /** Waits for an hour. When cancelled, it carries on for a while and then gives a value. */
    @Async
    @SuppressWarnings("swallowed-cancellation")
    public static Coroutine<String> stubborn(long extraMs) {
        try {
            await(sleep(3600.0));
        } catch (CancelledError ignored) {
            await(sleepMs(extraMs));
        }
        return result("survived");
    }

    /** Waits for an hour. When cancelled, its cleanup fails after a while. */
    @Async
    @SuppressWarnings("swallowed-cancellation")
    public static Coroutine<String> messy(long cleanupMs, Throwable thrown) {
        try {
            await(sleep(3600.0));
        } catch (CancelledError ignored) {
            await(sleepMs(cleanupMs));
        }
        return failAtOnce(thrown);
    }

    /** Waits for an hour inside a resource that fails to close. */
    @Async
    @SuppressWarnings("try")
    protected final Coroutine<String> holdsBrokenResource() {
        try (Broken resource = new Broken(failure)) {
            return valueAfter(3_600_000, "unreached");
        }
    }

    private record Broken(Throwable thrown) implements AutoCloseable {
        @Override
        public void close() {
            throw Scenario.<RuntimeException>unchecked(thrown);
        }
    }

    /** Throws a checked exception from code that doesn't declare it. */
    @SuppressWarnings("unchecked")
    public static <X extends Throwable> RuntimeException unchecked(Throwable thrown) throws X {
        throw (X) thrown;
    }
}
