package dev.fermata.internal.library;

import dev.fermata.internal.engine.Scheduler;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The seam for other threads. In a simulation it stands in for every executor, so that a seed decides when a call runs. */
public interface Simulator extends Executor {
    /** Makes a callback run on the host that is registering it, and not after that has crashed. */
    Runnable bind(Runnable callback);

    static Runnable bind(Scheduler scheduler, Runnable callback) {
        return scheduler.poller instanceof Simulator simulator ? simulator.bind(callback) : callback;
    }

    /** That of the running loop, or null in real life. */
    static @Nullable Simulator current() {
        Scheduler running = Scheduler.running();
        return running != null && running.poller instanceof Simulator simulator ? simulator : null;
    }

    static Executor inPlaceOf(Executor real) {
        Simulator simulator = current();
        return simulator == null ? real : simulator;
    }
}
