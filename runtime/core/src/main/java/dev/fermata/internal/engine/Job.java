package dev.fermata.internal.engine;

import org.jspecify.annotations.Nullable;

/** Something that a scheduler runs, soon or at a deadline. It knows its place in the queue and among the timers. */
public abstract class Job {
    static final int NO_TIMER = -1;

    /** Its place in the line of timers or, counted down from {@link #NO_TIMER}, in their heap. */
    int timerIndex = NO_TIMER;

    /** Null unless it is in the ready queue. */
    @Nullable
    Job next;

    Job() {}

    abstract void run();

    /** Called if {@link #run} has thrown. False leaves the failure to the scheduler. */
    boolean takeFailure(Throwable failure) {
        return false;
    }

    /** Whether, having run, it wants another turn. */
    boolean hasYielded() {
        return false;
    }

    /** Whether it may run inside a host's call for that tree. */
    boolean runsWith(TaskTree tree) {
        return false;
    }

    /** Called when its timer fires. It must then queue itself. */
    void timerFired() {}
}
