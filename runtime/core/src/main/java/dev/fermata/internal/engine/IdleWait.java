package dev.fermata.internal.engine;

/** What waits, in place of a loop, while nothing is ready. Its methods are safe from any thread. */
public interface IdleWait {
    /** Ends the current or next wait. */
    void wake();

    /** Called before each message, so that a loop which has lost its thread takes no new task. */
    default void checkThread() {}
}
