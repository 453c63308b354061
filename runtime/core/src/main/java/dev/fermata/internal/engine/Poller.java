package dev.fermata.internal.engine;

/** The idler of a loop that has sockets. It wakes the waiters of those that are ready. The defaults suit one with no real ones. */
public interface Poller extends IdleWait {
    /** Blocks until a socket is ready, the time is up, {@link #wake} is called or the thread is interrupted. */
    default void idle(long nanos) {}

    @Override
    default void wake() {}

    /** Called between the turns of a busy loop. It doesn't block. */
    default void pollIfDue() {}

    /** Whether a task is parked on a socket. */
    default boolean isAwaited() {
        return false;
    }

    /** The loop has ended. */
    default void close() {}
}
