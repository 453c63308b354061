package dev.fermata.internal.flow;

import dev.fermata.internal.engine.Scheduler;

/** Lets the rest of the loop run now and then while a stream always has an item, and somebody who wants it. */
final class Pace {
    private static final int ITEMS_PER_TURN = 128;

    private long job = -1;
    private int items;

    /** Counts an item, and returns whether the task must yield first. */
    boolean isDue(Scheduler scheduler) {
        items = job == scheduler.jobsRun ? items + 1 : 1;
        job = scheduler.jobsRun;
        return items > ITEMS_PER_TURN;
    }
}
