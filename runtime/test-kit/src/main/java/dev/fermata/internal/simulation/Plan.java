package dev.fermata.internal.simulation;

import dev.fermata.Coroutine;

/** What all the runs of an exploration have in common. */
public record Plan(Body body, Turns.Policy policy, long stepLimit, long longestPauseNanos) {
    public interface Body {
        Coroutine<?> start(Run run) throws Exception;
    }
}
