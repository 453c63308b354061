package dev.fermata.test;

/** A run that failed, and fails in the same way when it is replayed. Its cause is the run's first failure. */
public final class SimulationFailure extends AssertionError {
    private static final long serialVersionUID = 1L;

    private final long seed;
    private final String story;

    SimulationFailure(String message, Throwable cause, long seed, String story) {
        super(message, cause);
        this.seed = seed;
        this.story = story;
    }

    /** The seed that replays it. That of a run which has been simplified is a large number. */
    public long seed() {
        return seed;
    }

    /** The run's steps, each with its virtual time, task and line, and its notes, messages and faults. Repeats are left out. */
    public String story() {
        return story;
    }
}
