package dev.fermata.io;

import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncCloseable;
import dev.fermata.Coroutine;
import dev.fermata.internal.io.Child;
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
    private final Child child;

    private Subprocess(Child child) {
        this.child = child;
    }

    /** Starts the program when it is awaited. If there is no such program, the await throws {@link IOException}. */
    public static Coroutine<Subprocess> start(ProcessBuilder builder) throws IOException {
        return Child.start(requireNonNull(builder, "builder"), Subprocess::new, unwanted -> unwanted.child.discard());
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

    /** Waits for it to end, and returns its exit status. Cancelling this leaves it running. */
    public Coroutine<Integer> exit() {
        return child.exit();
    }

    /** Its process id. */
    public long pid() {
        return child.handle.pid();
    }

    /** Asks it to end, with SIGTERM on Unix. Its output can still be read. */
    public void terminate() {
        child.handle.destroy();
    }

    /** Kills it, with SIGKILL on Unix. Its output can still be read. */
    public void kill() {
        child.handle.destroyForcibly();
    }

    /**
     * Asks it to end if it still runs, kills it after two seconds or at a further cancel, waits for it, and closes its
     * streams. Processes that it started itself are left alone. Try-with-resources calls this.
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
