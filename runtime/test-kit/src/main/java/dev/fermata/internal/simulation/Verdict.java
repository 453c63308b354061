package dev.fermata.internal.simulation;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** How an exploration has ended. */
public sealed interface Verdict {
    /** With a failure that replays. */
    record Finding(long seed, List<Throwable> failures, String story, String message) implements Verdict {}

    /**
     * With every run passed.
     *
     * @param gap why some runs were not tried, or null if all were
     */
    record Passed(Tally tally, @Nullable String gap) implements Verdict {}
}
