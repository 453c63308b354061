package dev.fermata.test;

import dev.fermata.internal.simulation.Verdict;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a {@link Simulation} has tried, when no run failed. */
public final class Exploration {
    private final long runs;
    private final long schedules;
    private final long cancelPoints;
    private final @Nullable String gap;

    Exploration(Verdict.Passed passed) {
        runs = passed.tally().runs();
        schedules = passed.tally().schedules();
        cancelPoints = passed.tally().cancelPoints();
        gap = passed.gap();
    }

    /** How often it ran the scenario. */
    public long runs() {
        return runs;
    }

    /** How many of those runs differed: in which task took a step, at what time, or in where a cancel came. */
    public long schedules() {
        return schedules;
    }

    /**
     * At how many distinct points {@link World#cancelAnywhere} cancelled. A suspension has two: while it waits, and when its
     * wait has just ended.
     */
    public long cancelPoints() {
        return cancelPoints;
    }

    /**
     * Whether an {@linkplain Simulation#exhaustive exhaustive} search has left no order of turns and no cancel point untried.
     * If it is false, {@link #toString} says why.
     */
    public boolean isComplete() {
        return gap == null;
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%,d runs passed, with %,d schedules and %,d cancel points. %s",
                runs,
                schedules,
                cancelPoints,
                gap == null
                        ? "No schedule and no cancel point breaks it."
                        : "The search is not complete: " + gap + ".");
    }
}
