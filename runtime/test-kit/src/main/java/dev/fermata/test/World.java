package dev.fermata.test;

import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.Task;
import dev.fermata.internal.simulation.Run;
import java.util.Random;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The faults that a {@link Scenario} can inject into one run. In a run, {@code Tcp}, {@code Tls} and {@code Udp} use a network
 * in memory, on which hosts are reached by name. Code outside {@link #host} is the host {@code "test"}.
 *
 * <p>Its methods throw {@link IllegalStateException} outside its own run.
 */
public final class World {
    private final Run run;

    World(Run run) {
        this.run = run;
    }

    /** Adds a line to the run's story. The text is made only if a story is told. */
    public void note(Object text) {
        run.running().note(requireNonNull(text, "text"));
    }

    /**
     * Checks the invariant after this step and each later one, until the scenario has ended. The run fails once that is false
     * or throws. It must change nothing.
     */
    public void always(String name, BooleanSupplier invariant) {
        run.running().always(requireNonNull(name, "name"), requireNonNull(invariant, "invariant"));
    }

    /**
     * Random numbers that the run's seed decides. An exhaustive search tries each result of {@code nextBoolean}, and of a
     * {@code nextInt} that has up to 16.
     */
    public Random random() {
        return run.running().random();
    }

    /**
     * Runs the work as a child task, and returns its outcome after its cleanup. The seed picks whether to cancel it once, and
     * where: at a suspension, or just after the awaited thing has finished. The suspensions of each task that the cancel would reach count too:
     * children, tasks that it awaits, and the bodies behind an awaited {@code Mono} or future.
     */
    public <T extends @Nullable Object> Coroutine<Outcome<T>> cancelAnywhere(Coroutine<T> work) {
        return run.running().cancelAnywhere(requireNonNull(work, "work"));
    }

    /**
     * Starts a machine with this name. The task of {@code main}, and all that it starts, run there. Hosts may share queues
     * and events.
     *
     * @throws IllegalStateException if the last main of that name is still running
     */
    public <T extends @Nullable Object> Task<T> host(String name, Coroutine<T> main) {
        return run.running().host(requireNonNull(name, "name"), requireNonNull(main, "main"));
    }

    /** Cuts the link between two hosts, both ways, until {@link #heal}. Connects and TCP bytes are held back, and UDP is dropped. */
    public void partition(String a, String b) {
        run.running().partition(requireNonNull(a, "a"), requireNonNull(b, "b"));
    }

    /** Mends every partition. */
    public void heal() {
        run.running().heal();
    }

    /**
     * Stops a host's tasks with no cleanup, and ends them as cancelled. Its peers get an {@code IOException}, and its ports
     * are free for {@link #host} to start it again. A task that crashes its own host stops at its next suspension.
     *
     * @throws IllegalArgumentException if {@link #host} has never started it
     */
    public void crash(String host) {
        run.running().crash(requireNonNull(host, "host"));
    }
}
