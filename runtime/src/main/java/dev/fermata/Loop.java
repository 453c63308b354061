package dev.fermata;

import static java.util.Objects.requireNonNull;

import dev.fermata.engine.Clock;
import dev.fermata.engine.Nanos;
import dev.fermata.engine.Runner;
import dev.fermata.engine.Scheduler;
import dev.fermata.engine.Unchecked;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** An event loop: it runs tasks one at a time, on the thread that calls {@link #run}. A loop runs once. */
public final class Loop {
    /** The loop that each thread's next {@link Asyncio#run} will use, if it has been asked for. */
    private static final ThreadLocal<@Nullable Loop> NEXT = new ThreadLocal<>();

    private final Clock clock;
    private final Scheduler scheduler;
    private volatile @Nullable ExceptionHandler handler;

    private Loop(Clock clock) {
        this.clock = clock;
        this.scheduler = new Scheduler(new LoopHost(this), clock);
    }

    /** Makes a loop that keeps real time. */
    public static Loop create() {
        return new Loop(Clock.system());
    }

    /**
     * Makes a loop for tests, whose time starts at zero and jumps to the next timer when no task is ready. If there is
     * no timer either, the tasks are cancelled and {@link #run} throws an {@link IllegalStateException} that lists where
     * each was waiting.
     */
    public static Loop withVirtualTime() {
        return new Loop(Clock.virtual());
    }

    /** The running loop, or else the one that this thread will run next. */
    static Loop current() {
        Scheduler running = Scheduler.running();
        if (running != null) {
            return ((LoopHost) running.host()).loop();
        }
        Loop next = NEXT.get();
        if (next == null || next.scheduler.hasStarted()) {
            next = create();
            NEXT.set(next);
        }
        return next;
    }

    /**
     * Runs main to its end, then cancels the remaining tasks and waits for them. Returns main's value, or throws its
     * failure as itself, checked or not.
     *
     * <p>{@link Thread#interrupt} cancels main and ends the run with {@link KeyboardInterrupt}, leaving the interrupt
     * flag set. On the main thread so do Ctrl-C, and SIGTERM, which leaves five seconds for the cleanup before the JVM
     * exits. A second Ctrl-C or interrupt gives up on the cleanup.
     *
     * @throws IllegalStateException if this loop has run before, or a loop is running on this thread
     */
    public <T extends @Nullable Object> T run(Awaitable<T> main) {
        requireNonNull(main, "main");
        scheduler.checkCanStart();
        Coroutine<T> root =
                (main instanceof Coroutine<T> coroutine ? coroutine : new WaitFor<>(main, Nanos.FOREVER)).claimed();
        if (NEXT.get() == this) {
            NEXT.set(null);
        }
        return Unchecked.cast(Runner.run(scheduler, () -> new Task<>(scheduler, root)));
    }

    /** The time since the loop was made. It never goes back. */
    public Duration time() {
        return Duration.ofNanos(clock.now());
    }

    /** Sets who is told of failures that no code is there to catch. Null restores the default. */
    public void setExceptionHandler(@Nullable ExceptionHandler handler) {
        this.handler = handler;
    }

    /** Prints the message and the exception's stack trace to {@code System.err}. */
    public void defaultExceptionHandler(ExceptionContext context) {
        print(context.message(), context.exception().orElse(null));
    }

    /** Calls the exception handler. If that throws, both exceptions go to {@code System.err}. */
    public void callExceptionHandler(ExceptionContext context) {
        requireNonNull(context, "context");
        ExceptionHandler custom = handler;
        if (custom == null) {
            defaultExceptionHandler(context);
            return;
        }
        try {
            custom.handle(this, context);
        } catch (Throwable handlerFailure) {
            defaultExceptionHandler(context);
            print("The exception handler failed on that", handlerFailure);
        }
    }

    private static void print(String message, @Nullable Throwable exception) {
        System.err.println(message);
        if (exception == null) {
            return;
        }
        try {
            exception.printStackTrace(System.err);
        } catch (RuntimeException | StackOverflowError unprintable) {
            // Its getMessage() is user code too, and must not bring the loop down.
            System.err.println(exception.getClass().getName() + " could not be printed: " + unprintable.getClass());
        }
    }
}
