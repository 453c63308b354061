package dev.fermata.internal.engine;

/** What waits, in place of a loop, while nothing is ready. */
public interface Idler {
    /** Ends the current or next wait. Safe from any thread. Returns false if the loop can never run again. */
    boolean wake();
}
