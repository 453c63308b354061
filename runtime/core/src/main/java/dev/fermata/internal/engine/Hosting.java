package dev.fermata.internal.engine;

import org.jspecify.annotations.Nullable;

/** The driver of a loop that shares its thread with other code. */
public interface Hosting extends IdleWait {
    /**
     * Runs news on this thread between the loop's turns, or returns false if the loop is elsewhere.
     *
     * @param atOnce the tree whose tasks run too if the news makes them ready, unless this is called from a task
     */
    boolean visit(Runnable news, @Nullable TaskTree atOnce);

    /** Whether another thread would take the loop's turns if the calling one blocked. This may block to find out. */
    boolean canRunElsewhere();
}
