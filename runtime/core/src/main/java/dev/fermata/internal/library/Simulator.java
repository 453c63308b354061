package dev.fermata.internal.library;

import dev.fermata.internal.engine.Scheduler;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The seam for a simulation. It stands in for every executor, so that a seed decides when a call runs, and decides whether an
 * answer that is ready is taken at once.
 */
public interface Simulator extends Executor {
    /** How many runs are under way in the JVM. With none, nobody need look for the running loop. */
    AtomicInteger RUNS = new AtomicInteger();

    /** Whether the running task must suspend for an answer that is ready, as it would for a real server's. */
    boolean delaysAnswer();

    /** How often it has been asked that. */
    long answers();

    /** Runs the action as soon as the running task has suspended. */
    void afterStep(Runnable action);

    /** Makes a callback run on the host that is registering it, and not after that has crashed. */
    Runnable bind(Runnable callback);

    static Runnable bind(Scheduler scheduler, Runnable callback) {
        Simulator simulator = of(scheduler);
        return simulator == null ? callback : simulator.bind(callback);
    }

    /** That of the running loop, or null in real life. */
    static @Nullable Simulator current() {
        Scheduler running = RUNS.get() == 0 ? null : Scheduler.running();
        return running == null ? null : of(running);
    }

    static @Nullable Simulator of(Scheduler scheduler) {
        return scheduler.poller instanceof Simulator simulator ? simulator : null;
    }

    static Executor inPlaceOf(Executor real) {
        Simulator simulator = current();
        return simulator == null ? real : simulator;
    }
}
