package dev.fermata.internal.io;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.waitFor;

import dev.fermata.Asyncio;
import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.internal.bridge.ThreadCall;
import dev.fermata.internal.engine.Environment;
import dev.fermata.internal.loop.ThreadPool;
import dev.fermata.io.AsyncInput;
import dev.fermata.io.AsyncOutput;
import java.time.Duration;
import java.util.function.Consumer;
import java.util.function.Function;

/** What is behind a {@code Subprocess}. */
public final class ChildProcess {
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    public final AsyncOutput stdin;
    public final AsyncInput stdout;
    public final AsyncInput stderr;
    public final long pid;

    private final Process process;
    private final ProcessTree tree;
    private final PendingCall<Integer> exit;

    private ChildProcess(Process process) {
        stdin = AsyncOutput.of(process.getOutputStream());
        stdout = AsyncInput.of(process.getInputStream());
        stderr = AsyncInput.of(process.getErrorStream());
        this.process = process;
        pid = process.pid();
        tree = new ProcessTree(process.toHandle());
        // Process.onExit would wait for a thread of the common pool.
        exit = PendingCall.start("process " + process.pid() + " to end", process::waitFor);
    }

    /** Starting a program takes milliseconds, so it happens off the loop. */
    public static <T> Coroutine<T> start(
            ProcessBuilder builder, Function<ChildProcess, T> wrap, Consumer<T> onDiscard) {
        if (Environment.current().isSimulated()) {
            return Asyncio.failed(
                    new IllegalStateException("A simulation can't run a Subprocess, since no seed would replay it."
                            + " Put it behind an interface, and simulate that."));
        }
        return Asyncio.from(
                ThreadCall.awaited(ThreadPool.SYSTEM, () -> wrap.apply(new ChildProcess(builder.start()))), onDiscard);
    }

    @Async
    public Coroutine<Integer> exit() {
        await(exit.whenDone());
        return result(exit.result());
    }

    public void signal(boolean kill) {
        tree.signal(kill);
    }

    /** Signals the whole tree, and returns its end. */
    private PendingCall<Integer> stop(boolean kill) {
        tree.signal(kill);
        if (exit.isDone() && tree.isEmpty()) {
            return exit;
        }
        return PendingCall.start("process " + pid + " and its descendants to end", () -> {
            int status = process.waitFor();
            tree.waitForEnd();
            return status;
        });
    }

    @Async
    public Coroutine<Void> end() {
        try {
            return waitFor(stop(false).whenDone(), PATIENCE);
        } catch (TimeoutError stubborn) {
            return kill();
        } catch (CancelledError cancel) {
            await(kill());
            throw cancel;
        } finally {
            closeStreams();
        }
    }

    /** Waits whatever is cancelled. That is short, since a kill can't be refused. */
    @Async
    @SuppressWarnings("swallowed-cancellation")
    private Coroutine<Void> kill() {
        PendingCall<Integer> ended = stop(true);
        CancelledError interruption = null;
        while (!ended.isDone()) {
            try {
                await(ended.whenDone());
            } catch (CancelledError cancel) {
                interruption = cancel;
            }
        }
        if (interruption != null) {
            throw interruption;
        }
        return done();
    }

    /** For one that never reached the user's code. */
    public void discard() {
        BackgroundClose.start("killing process " + pid, stop(true)::whenDone, this::closeStreams);
    }

    private void closeStreams() {
        stdin.close();
        stdout.close();
        stderr.close();
    }
}
