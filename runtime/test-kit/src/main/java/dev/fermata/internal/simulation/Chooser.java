package dev.fermata.internal.simulation;

import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Job;
import java.util.List;
import java.util.Random;

/** Makes a run's choices: by chance, or as one path of an exhaustive search. */
sealed interface Chooser permits Turns, Script {
    /** Picks among tasks, of which the first has waited longest. */
    Fiber pick(List<Fiber> choices);

    /** Reorders timers that are due at the same time, and returns whether it did. */
    boolean shuffle(List<Job> tied);

    /** Whether a call on another thread waits for a task's turn. */
    boolean holdsCallBack();

    /** Picks one of so many calls on other threads. */
    int pickCall(int count);

    /** Whether a task suspends for an answer that is ready. */
    boolean delaysAnswer();

    /** How long to hold up something that is due: mostly zero. */
    long pause(long longestNanos);

    /** Whether a pause is that of the task's whole host. */
    boolean pausesHost();

    /** Decides when one piece of work is cancelled. */
    Cancels.Trigger newTrigger();

    /** The numbers of {@code World.random()}. */
    Random usersRandom();

    default void forget(Fiber ended) {}

    /** Notes that something other than a task's step has happened. */
    default void intervened() {}

    /** Notes that the run has had more options than were offered. */
    default void noteGap(String reason) {}
}
