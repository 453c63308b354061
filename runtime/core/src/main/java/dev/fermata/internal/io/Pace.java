package dev.fermata.internal.io;

import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.sleep;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Scheduler;

/** Yields now and then, so that I/O which always finishes at once doesn't hold the loop. */
public final class Pace {
    /** How many calls in a row a task may make before the others get a turn. */
    private static final int CALLS_PER_TURN = 32;

    /** The job in which the calls were made. */
    private long job;

    private int calls;

    public Pace() {}

    public Coroutine<Void> next(Scheduler scheduler) {
        calls = job == scheduler.jobsRun ? calls + 1 : 1;
        job = scheduler.jobsRun;
        return calls > CALLS_PER_TURN ? sleep(0) : done();
    }
}
