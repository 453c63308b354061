package dev.fermata.engine;

import org.jspecify.annotations.Nullable;

/** Something that a scheduler runs, soon or at a deadline. It is its own node in the ready queue and the timer heap. */
abstract class Job {
    static final int NO_TIMER = -1;

    @Nullable
    Job nextReady;

    int heapIndex = NO_TIMER;

    abstract void run();

    /** Called when its timer fires. It must then queue itself. */
    void timerFired() {}
}
