package dev.fermata.adapter;

import dev.fermata.Loop;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * Tells Fermata that a thread is a framework's event loop, so that work which starts there stays there. Provide one as a
 * service for {@link java.util.ServiceLoader}.
 */
public interface HostFinder {
    /** Returns the executor whose only thread is the calling one, or null if this finder knows of none. */
    @Nullable
    ScheduledExecutorService hostOfThisThread();

    /**
     * For a framework whose code runs one job at a time, but on any thread of a pool: the loop for the calling code, which the
     * finder has made with {@link Adapters#loopOn} and keeps. By default, or if the caller is no such code, null.
     */
    default @Nullable Loop loopOfCaller() {
        return null;
    }

    /**
     * Has a host that this finder returned run the action on its own thread as it shuts down, so that the cleanup of its
     * tasks starts there and then. By default this does nothing, and Fermata notices within half a second.
     */
    default void whenEnding(ScheduledExecutorService host, Runnable action) {}
}
