package dev.fermata.internal.simulation;

import java.util.List;

/** A run that has been played, and its failures. */
record Attempt(Run run, List<Throwable> failures) {
    boolean hasFailed() {
        return !failures.isEmpty();
    }

    Seed seed() {
        return run.dice.seed;
    }

    Throwable cause() {
        return failures.get(0);
    }

    /** Messages may hold times or hash codes, so only the kind of failure, its line and its first word count. */
    boolean failsLike(Attempt other) {
        if (!hasFailed() || cause().getClass() != other.cause().getClass()) {
            return false;
        }
        return isBare() || other.isBare() || signature().equals(other.signature());
    }

    /** Once a throw is hot, the JVM leaves the trace and the message out of its own exceptions. */
    boolean isBare() {
        return cause().getStackTrace().length == 0;
    }

    private String signature() {
        String firstWord = String.valueOf(cause().getMessage()).replaceFirst("(?s)\\P{Alpha}.*", "");
        return Story.originOf(cause()) + firstWord;
    }

    boolean isSimplerThan(Attempt other) {
        return run.dice.made != other.run.dice.made ? run.dice.made < other.run.dice.made : run.steps < other.run.steps;
    }
}
