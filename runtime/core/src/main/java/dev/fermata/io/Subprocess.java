package dev.fermata.io;

import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncCloseable;
import dev.fermata.Coroutine;
import dev.fermata.internal.io.ChildProcess;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A child process that doesn't outlive its {@code try}.
 *
 * <pre>{@code
 * try (Subprocess git = await(Subprocess.start(new ProcessBuilder("git", "describe")))) {
 *     String version = await(git.stdout().readLine());
 *     int status = await(git.exit());
 * }
 * }</pre>
 *
 * <p>A child that fills a pipe waits until it is read. So read both outputs, as in a {@code gather}, or redirect them.
 */
public final class Subprocess implements AsyncCloseable {
    private final ChildProcess child;

    private Subprocess(ChildProcess child) {
        this.child = child;
    }

    /** Starts the program when it is awaited. If there is no such program, the await throws {@link IOException}. */
    public static Coroutine<Subprocess> start(ProcessBuilder builder) throws IOException {
        return ChildProcess.start(
                requireNonNull(builder, "builder"), Subprocess::new, unwanted -> unwanted.child.discard());
    }

    /** Its standard input. Close that to let it see the end. */
    public AsyncOutput stdin() {
        return child.stdin;
    }

    /** Its standard output, which is empty if the builder has redirected it. */
    public AsyncInput stdout() {
        return child.stdout;
    }

    /** Its standard error, which is empty if the builder has redirected it. */
    public AsyncInput stderr() {
        return child.stderr;
    }

    /** Waits for it to end, and returns its exit status, which on Unix is 128 + n after signal n. Cancelling this leaves it running. */
    public Coroutine<Integer> exit() {
        return child.exit();
    }

    /** Its process id. */
    public long pid() {
        return child.pid;
    }

    /** Asks it and its descendants to end, with SIGTERM on Unix. Its output can still be read. */
    public void terminate() {
        child.signal(false);
    }

    /** Kills it and its descendants, with SIGKILL on Unix. Its output can still be read. */
    public void kill() {
        child.signal(true);
    }

    /**
     * If it still runs, asks it and its descendants to end, kills them after two seconds or at a further cancel, and waits
     * for them. Then closes its streams. What a child left running when it ended by itself is left alone. Try-with-resources calls this.
     */
    @Override
    public Coroutine<Void> closeAsync(@Nullable Throwable failure) {
        return child.end();
    }

    @Override
    public String toString() {
        return "Subprocess " + pid();
    }
}
