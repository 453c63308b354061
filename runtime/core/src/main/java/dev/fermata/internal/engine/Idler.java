package dev.fermata.internal.engine;

/** What waits, in place of a loop, while nothing is ready. Its methods are safe from any thread. */
public interface Idler {
    /** Ends the current or next wait. */
    void wake();

    /** False once the loop has lost its thread for good. */
    default boolean canRunAgain() {
        return true;
    }
}
