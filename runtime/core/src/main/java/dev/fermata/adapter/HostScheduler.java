package dev.fermata.adapter;

import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A framework's own way to run jobs, on which {@link Adapters#loopOn} puts a loop. Jobs may run on any thread, also inside
 * the call that submits them. All methods must be safe from any thread.
 */
public interface HostScheduler {
    /**
     * Runs the job soon.
     *
     * @throws java.util.concurrent.RejectedExecutionException if it takes no more
     */
    void execute(Runnable job);

    /**
     * Runs the job after the delay, and returns what cancels that.
     *
     * @throws java.util.concurrent.RejectedExecutionException if it takes no more
     */
    Runnable schedule(Runnable job, long delayNanos);

    /** Whether it takes no more jobs, or may have dropped some. The loop's tasks are then cancelled, and clean up elsewhere. */
    boolean isShutdown();

    /** Its time in nanoseconds, if it keeps its own, as in a test. By default null, for {@link System#nanoTime}. */
    default @Nullable LongSupplier clock() {
        return null;
    }
}
