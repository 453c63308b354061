package dev.fermata.internal.engine;

/** The seam for the network: the idler of a loop that has sockets. It wakes the waiters of those that are ready. */
public interface Poller extends Idler {
    /** Blocks until a socket is ready, the time is up, {@link #wake} is called or the thread is interrupted. */
    void idle(long nanos);

    /** Called between the turns of a busy loop. It doesn't block. */
    void pollIfDue();

    /** Whether a task is parked on a socket. */
    boolean isAwaited();

    /** The loop has ended. */
    void close();
}
