package dev.fermata.engine;

/** Something that a scheduler runs, soon or at a deadline. It knows its place in the timer heap. */
abstract class Job {
    static final int NO_TIMER = -1;

    int heapIndex = NO_TIMER;

    abstract void run();

    /** Called when its timer fires. It must then queue itself. */
    void timerFired() {}
}
