package dev.fermata.engine;

/** The idler of a loop that has sockets. */
public interface Poller extends Idler {
    /** Wakes the waiters of the sockets that are ready, without blocking. {@link #idle} does so too. */
    void poll();

    /** Whether a task is parked on a socket. */
    boolean isAwaited();

    /** The loop has ended. */
    void close();
}
