package dev.fermata.test;

import static java.util.Objects.requireNonNull;

import dev.fermata.internal.simulation.Explorer;
import dev.fermata.internal.simulation.Plan;
import dev.fermata.internal.simulation.Turns;
import dev.fermata.internal.simulation.Verdict;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * Runs a scenario many times, each on a new loop in virtual time. A run's seed decides which ready task goes next, how ties
 * between timers fall, whether an answer that is ready comes late, when a {@code toThread} call runs, and all that the network does. It needs no JUnit.
 *
 * <pre>{@code
 * Simulation.create().explore(world -> async(() -> {
 *     Account account = new Account();
 *     await(gather(account.deposit(50), account.deposit(50)));
 *     assertEquals(100, account.balance());
 * }));
 * }</pre>
 *
 * <p>It is immutable: each setting returns a new one. {@code -Dfermata.seed} overrides the code with one run of that seed.
 */
public final class Simulation {
    private static final int USUAL_RUNS = 1_000;
    private static final int USUAL_SEARCH_LIMIT = 100_000;

    private final long firstSeed;

    /** Zero for the default. */
    private final int runs;

    private final long stepLimit;
    private final Turns.Policy policy;
    private final long longestPauseNanos;

    private Simulation(long firstSeed, int runs, long stepLimit, Turns.Policy policy, long longestPauseNanos) {
        this.firstSeed = firstSeed;
        this.runs = runs;
        this.stepLimit = stepLimit;
        this.policy = policy;
        this.longestPauseNanos = longestPauseNanos;
    }

    /** Makes one of 1,000 runs, from seed 1, each of at most a million steps. */
    public static Simulation create() {
        return new Simulation(1, 0, 1_000_000, Turns.Policy.MIXED, 0);
    }

    /**
     * Sets the number of runs, or the most that an {@link #exhaustive} search makes.
     *
     * @throws IllegalArgumentException if that is less than one
     */
    public Simulation runs(int count) {
        requirePositive(count, "runs");
        return new Simulation(firstSeed, count, stepLimit, policy, longestPauseNanos);
    }

    /** Sets the first run's seed. Those of the others count up from it. One from an exhaustive search names a single run. */
    public Simulation seed(long first) {
        return new Simulation(first, runs, stepLimit, policy, longestPauseNanos);
    }

    /**
     * Sets how many steps a run may take. A step is one turn of a task, from one suspension to the next.
     *
     * @throws IllegalArgumentException if that is less than one
     */
    public Simulation stepLimit(long steps) {
        requirePositive(steps, "steps");
        return new Simulation(firstSeed, runs, steps, policy, longestPauseNanos);
    }

    /**
     * Keeps the usual order of turns and timers, and takes each answer that is ready at once. The network and {@link
     * World#cancelAnywhere} still vary. It replaces {@link #exhaustive}.
     */
    public Simulation inOrder() {
        return with(Turns.Policy.IN_ORDER);
    }

    /**
     * Tries every order of turns and every cancel point, in place of random ones, and the simplest first. It stops after
     * 100,000 runs, or as many as {@link #runs} says. {@link Exploration#isComplete} tells whether any was left. It replaces
     * {@link #inOrder}.
     */
    public Simulation exhaustive() {
        return with(Turns.Policy.EXHAUSTIVE);
    }

    /**
     * Lets the seed make timers late, and stall a task or a whole host, by up to that long.
     *
     * @throws IllegalArgumentException if that is negative
     */
    public Simulation pauses(Duration longest) {
        if (longest.isNegative()) {
            throw new IllegalArgumentException("The longest pause must be zero or more, not " + longest);
        }
        return new Simulation(firstSeed, runs, stepLimit, policy, TimeUnit.NANOSECONDS.convert(longest));
    }

    Simulation with(Turns.Policy other) {
        return new Simulation(firstSeed, runs, stepLimit, other, longestPauseNanos);
    }

    private static void requirePositive(long count, String what) {
        if (count < 1) {
            throw new IllegalArgumentException("The number of " + what + " must be 1 or more, not " + count);
        }
    }

    /**
     * Runs the scenario until a run fails: it throws, a failure goes to the default exception handler, all tasks are stuck,
     * or it passes the limit of steps. It then runs it some more, to check that the failure replays and to look for a simpler
     * one. A long exploration prints its progress, and an exhaustive one that isn't complete says so, to {@code System.err}.
     *
     * @return what was tried
     * @throws SimulationFailure for a run that failed
     * @throws IllegalStateException if the scenario isn't deterministic, so that no seed would replay it
     */
    public Exploration explore(Scenario scenario) {
        requireNonNull(scenario, "scenario");
        Verdict verdict = decide(
                new Explorer(new Plan(run -> scenario.run(new World(run)), policy, stepLimit, longestPauseNanos)));
        if (verdict instanceof Verdict.Finding found) {
            SimulationFailure failure =
                    new SimulationFailure(found.message(), found.failures().get(0), found.seed(), found.story());
            found.failures().stream().skip(1).forEach(failure::addSuppressed);
            throw failure;
        }
        Exploration exploration = new Exploration((Verdict.Passed) verdict);
        if (policy == Turns.Policy.EXHAUSTIVE && !exploration.isComplete()) {
            System.err.println("Simulation: " + exploration);
        }
        return exploration;
    }

    private Verdict decide(Explorer explorer) {
        String given = System.getProperty("fermata.seed", "").strip();
        if (!given.isEmpty()) {
            return explorer.explore(parse(given), 1);
        } else if (policy == Turns.Policy.EXHAUSTIVE && !Explorer.isFromSearch(firstSeed)) {
            return explorer.search(runs == 0 ? USUAL_SEARCH_LIMIT : runs);
        }
        return explorer.explore(firstSeed, runs == 0 ? USUAL_RUNS : runs);
    }

    /** A failure prints its seed as a Java literal too, and people paste either. */
    private static long parse(String seed) {
        try {
            return Long.parseLong(seed.replaceFirst("L$", ""));
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("-Dfermata.seed must be a whole number, not " + seed, e);
        }
    }
}
