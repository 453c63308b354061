package dev.fermata.internal.engine;

/** The driver of a loop that shares its thread with other code. */
public interface Hosting extends Idler {
    /**
     * Runs news on this thread between the loop's turns, or returns false if the loop is elsewhere.
     *
     * @param atOnce whether the tasks that the news makes ready run too, unless this is called from a task
     */
    boolean visit(Runnable news, boolean atOnce);
}
