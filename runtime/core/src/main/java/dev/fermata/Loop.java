package dev.fermata;

import static java.util.Objects.requireNonNull;

import dev.fermata.internal.bridge.CrossLoopCall;
import dev.fermata.internal.bridge.TaskStage;
import dev.fermata.internal.context.Locals;
import dev.fermata.internal.driver.HostedLoopDriver;
import dev.fermata.internal.driver.ThreadDriver;
import dev.fermata.internal.engine.Clock;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Inbox;
import dev.fermata.internal.engine.Nanos;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.inspect.Log;
import dev.fermata.internal.inspect.TaskDump;
import dev.fermata.internal.loop.LoopCore;
import dev.fermata.internal.loop.Placement;
import dev.fermata.internal.primitive.ApiAccess;
import dev.fermata.internal.scope.WaitFor;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An event loop: it runs tasks one at a time, on the thread that calls {@link #run} or on a {@linkplain #on host's}. A
 * loop runs once, and shares nothing with other loops. All its methods but {@code run} are safe from any thread.
 *
 * <p>If the system property {@code fermata.debug} is {@code true} when the loop is made, the exception handler is
 * warned of each step that holds it for over 100 ms, and of each failed future of its own that nobody looks at.
 *
 * <p>Once JMX is in use, an MBean of the domain {@code dev.fermata} gives {@link #dumpAll}. Once JFR is, it gets events for
 * slow steps and unawaited failures. The system properties {@code fermata.jmx} and {@code fermata.jfr} force each on or off.
 */
public final class Loop implements Executor {
    /** The loop that each thread's next {@link Asyncio#run} will use, if it has been asked for. */
    private static final ThreadLocal<@Nullable Loop> NEXT = new ThreadLocal<>();

    static {
        ApiAccess.install(new ApiAccess() {
            @Override
            public Scheduler schedulerOf(Loop loop) {
                return loop.scheduler;
            }

            @Override
            public void searchHostFinders() {
                HostFinders.SERVICES.searchApplication();
            }

            @Override
            public @Nullable Loop loopForCaller() {
                return HostFinders.loopForCaller();
            }

            @Override
            public boolean isCallersLoop(Loop loop) {
                return HostFinders.isCallersLoop(loop);
            }

            @Override
            public <T extends @Nullable Object> Task<T> newTask(
                    Scheduler scheduler, Coroutine<T> claimed, @Nullable Locals locals) {
                return new Task<>(scheduler, claimed, locals);
            }

            @Override
            public Loop newLoop(Clock clock) {
                return new Loop(clock);
            }

            @Override
            public CancelledError newCancellation() {
                return new CancelledError(null, false);
            }

            @Override
            public List<Throwable> takeSuppressed(CancelledError cancel) {
                return cancel.takeSuppressed();
            }
        });
    }

    private final LoopCore core;
    private final Scheduler scheduler;
    private volatile @Nullable ExceptionHandler handler;

    private Loop(Clock clock) {
        core = new LoopCore(this, clock);
        scheduler = core.scheduler;
    }

    /** Makes a loop that keeps real time. */
    public static Loop create() {
        return new Loop(Clock.system());
    }

    /**
     * Makes a loop for tests, whose time starts at zero and jumps to the next timer when no task is ready. If there is
     * no timer either, and nothing outside the loop is awaited, the tasks are cancelled and {@link #run} throws an {@link IllegalStateException} that lists where
     * each was waiting.
     */
    public static Loop withVirtualTime() {
        return new Loop(Clock.virtual());
    }

    /**
     * Makes a loop that runs, from now until {@link #shutdown}, as jobs of an executor with a single thread, such as a
     * Netty {@code EventLoop}. Other code on that thread may use its tasks, promises and queues directly. It can't open
     * Fermata's sockets. If the executor is shut down first, its tasks are cancelled and clean up on another
     * thread.
     *
     * <p>An executor with several threads works too, one step at a time, but then only the loop's own tasks may use its
     * tasks, promises and queues.
     *
     * @throws RejectedExecutionException if the executor has been shut down
     */
    public static Loop on(ScheduledExecutorService singleThread) {
        requireNonNull(singleThread, "singleThread");
        Loop loop = create();
        HostedLoopDriver.start(loop.scheduler, singleThread);
        return loop;
    }

    /** The running loop, or else the one that this thread will run next. */
    static Loop current() {
        Scheduler running = Scheduler.running();
        if (running != null) {
            return LoopCore.of(running).loop;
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
     * flag set. On the main thread so do Ctrl-C, and SIGTERM, which leaves {@linkplain #setShutdownGrace some time} for the cleanup before the JVM
     * exits. A second Ctrl-C or interrupt gives up on the cleanup.
     *
     * @throws IllegalStateException if this loop has run before, or a loop is running on this thread
     */
    public <T extends @Nullable Object> T run(Awaitable<T> main) {
        requireNonNull(main, "main");
        if (Scheduler.running() != null) {
            throw new IllegalStateException(
                    "run() was called inside a running loop. Use await(...) or createTask(...) there instead.");
        }
        if (scheduler.hasStarted()) {
            throw ranBefore();
        }
        Coroutine<T> root = main instanceof Coroutine<T> coroutine ? coroutine : WaitFor.of(main, Nanos.FOREVER);
        Fibers.claim(root, 1);
        if (!scheduler.claim(null)) {
            throw ranBefore();
        }
        if (NEXT.get() == this) {
            NEXT.set(null);
        }
        return drive(root);
    }

    private static IllegalStateException ranBefore() {
        return new IllegalStateException(
                "A loop runs only once, and this one has run, is hosted or was shut down. Make a"
                        + " new one with Loop.create(), or call Asyncio.run(...).");
    }

    private <T extends @Nullable Object> T drive(Coroutine<T> root) {
        Locals locals = Locals.capture();
        return Unchecked.cast(ThreadDriver.run(scheduler, () -> new Task<>(scheduler, root, locals)));
    }

    /**
     * Queues a callback. What it throws goes to the exception handler. A loop that has not started keeps it until then.
     *
     * @throws RejectedExecutionException once the loop's last task has ended
     */
    @Override
    public void execute(Runnable callback) {
        Runnable bound = scheduler.environment().callback(requireNonNull(callback, "callback"));
        Runnable queue = () -> scheduler.callSoon(bound, null);
        if (!scheduler.inbox().accepts(Inbox.CALLBACK)
                || !(scheduler.runIfOnThread(queue, null) || scheduler.inbox().post(Inbox.CALLBACK, queue))) {
            throw core.refusal();
        }
    }

    /**
     * Makes a task of the coroutine, and returns the future of its outcome. Cancelling or completing that cancels the task.
     *
     * @throws RejectedExecutionException on another thread than the loop's, once main has ended or {@link #shutdown} has been called
     */
    public <T extends @Nullable Object> CompletableFuture<T> submit(Coroutine<T> coroutine) {
        Fibers.claim(requireNonNull(coroutine, "coroutine"), 1);
        CompletableFuture<T> future = TaskStage.start(Placement.on(core), coroutine, false);
        if (future == null) {
            throw core.refusal();
        }
        return future;
    }

    /**
     * Makes a coroutine that runs the work as a task of this loop. Await it on any loop: {@code await(other.call(work()))}
     * returns the work's value there, or throws its failure. The work starts with the caller's {@link TaskLocal}s. A cancel
     * goes on to it, and the caller gets that once the work has cleaned up.
     *
     * <p>The await throws {@link RejectedExecutionException} where {@link #submit} would.
     */
    public <T extends @Nullable Object> Coroutine<T> call(Coroutine<T> work) {
        return CrossLoopCall.of(core, requireNonNull(work, "work"));
    }

    /**
     * Cancels and awaits every task, then ends the loop, and with it the future. A {@link #run} that is under way ends
     * as its main does, which is normally with {@link CancelledError}.
     */
    public CompletableFuture<@Nullable Void> shutdown() {
        CompletableFuture<@Nullable Void> ending = LoopCore.shutdownAll(List.of(core));
        if (scheduler.claim(null)) {
            // It never ran, and what it has accepted must still be run or cancelled.
            new Thread(this::runNothing, "fermata-shutdown").start();
        }
        return ending;
    }

    @SuppressWarnings("EmptyCatch")
    private void runNothing() {
        try {
            drive(Asyncio.done());
        } catch (CancelledError mainWasShutDown) {
        }
    }

    /**
     * Lists each live task with its age, what it waits for, and its chain of awaits as in a stack trace. Children stand under
     * the task whose group or {@code gather} made them, and each level is oldest first.
     */
    public String dumpTasks() {
        return TaskDump.of(scheduler);
    }

    /** As {@link #dumpTasks}, for every loop of the JVM that is running, the shared ones too. */
    public static String dumpAll() {
        return TaskDump.ofAll(LoopCore.live());
    }

    /** The time since the loop was made. It never goes back. */
    public Duration time() {
        return Duration.ofNanos(scheduler.clock().now());
    }

    /** Sets how long the JVM waits after SIGTERM, for this loop's {@link #run} and the code after it. The default is five seconds. */
    public void setShutdownGrace(Duration grace) {
        scheduler.setGraceNanos(Nanos.of(grace));
    }

    /**
     * Has a signal such as {@code "HUP"} queue a callback on this loop, in place of what it did before. Null, or the end of
     * the loop, undoes that. If several loops want one signal, the last to ask gets it.
     *
     * @throws IllegalArgumentException if there is no such signal, or the JVM keeps it to itself or ignores it, as under nohup
     * @throws RejectedExecutionException if the loop has ended
     */
    public void setSignalHandler(String signal, @Nullable Runnable callback) {
        core.setSignalHandler(signal.replaceFirst("^SIG", ""), callback);
    }

    /** Sets who is told of failures that no code is there to catch. Null restores the default. */
    public void setExceptionHandler(@Nullable ExceptionHandler handler) {
        this.handler = handler;
    }

    /** Logs the report to the {@link System.Logger} {@code dev.fermata} or, with no logging set up, to {@code System.err}. */
    public void defaultExceptionHandler(ExceptionContext context) {
        Consumer<ExceptionContext> test = core.unhandled;
        if (test != null) {
            test.accept(context);
        } else {
            Runnable log =
                    () -> Log.write(context.message(), context.exception().orElse(null));
            if (context.future().orElse(null) instanceof Task<?> task) {
                // The log line then has the task's MDC and trace id.
                Locals.runAsEnded(task, log);
            } else {
                log.run();
            }
        }
    }

    /** Calls the exception handler. If that throws, both exceptions go to the default one. */
    public void callExceptionHandler(ExceptionContext context) {
        requireNonNull(context, "context");
        core.monitor(context);
        ExceptionHandler custom = handler;
        if (custom == null) {
            defaultExceptionHandler(context);
            return;
        }
        try {
            custom.handle(this, context);
        } catch (Throwable handlerFailure) {
            defaultExceptionHandler(context);
            defaultExceptionHandler(new ExceptionContext(
                    "The exception handler failed on that", Optional.of(handlerFailure), Optional.empty()));
        }
    }
}
