package dev.fermata.test;

import static java.util.Objects.requireNonNull;

import dev.fermata.internal.simulation.Explorer;
import dev.fermata.internal.simulation.Finding;
import dev.fermata.internal.simulation.Plan;
import dev.fermata.internal.simulation.Turns;

/**
 * Runs a scenario many times, each on a new loop in virtual time. A run's seed decides which ready task goes next, how ties
 * between timers fall, when a {@code toThread} call runs, and all that the network does. It needs no JUnit.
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
    private final long firstSeed;
    private final int runs;
    private final long stepLimit;
    private final Turns.Policy policy;

    private Simulation(long firstSeed, int runs, long stepLimit, Turns.Policy policy) {
        this.firstSeed = firstSeed;
        this.runs = runs;
        this.stepLimit = stepLimit;
        this.policy = policy;
    }

    /** Makes one of 1,000 runs, from seed 1, each of at most a million steps. */
    public static Simulation create() {
        return new Simulation(1, 1_000, 1_000_000, Turns.Policy.MIXED);
    }

    /**
     * Sets the number of runs.
     *
     * @throws IllegalArgumentException if that is less than one
     */
    public Simulation runs(int count) {
        requirePositive(count, "runs");
        return new Simulation(firstSeed, count, stepLimit, policy);
    }

    /** Sets the first run's seed. Those of the others count up from it. */
    public Simulation seed(long first) {
        return new Simulation(first, runs, stepLimit, policy);
    }

    /**
     * Sets how many steps a run may take. A step is one turn of a task, from one suspension to the next.
     *
     * @throws IllegalArgumentException if that is less than one
     */
    public Simulation stepLimit(long steps) {
        requirePositive(steps, "steps");
        return new Simulation(firstSeed, runs, steps, policy);
    }

    /** Keeps the usual order of turns and timers. The network and {@link World#cancelAnywhere} still vary. */
    public Simulation inOrder() {
        return with(Turns.Policy.IN_ORDER);
    }

    Simulation with(Turns.Policy other) {
        return new Simulation(firstSeed, runs, stepLimit, other);
    }

    private static void requirePositive(long count, String what) {
        if (count < 1) {
            throw new IllegalArgumentException("The number of " + what + " must be 1 or more, not " + count);
        }
    }

    /**
     * Runs the scenario until a run fails: it throws, a failure goes to the default exception handler, all tasks are stuck,
     * or it passes the limit of steps. It then runs it some more, to check that the failure replays and to look for a simpler
     * one. A long exploration prints its progress to {@code System.err}.
     *
     * @throws SimulationFailure for a run that failed
     * @throws IllegalStateException if the scenario isn't deterministic, so that no seed would replay it
     */
    public void explore(Scenario scenario) {
        requireNonNull(scenario, "scenario");
        Explorer explorer = new Explorer(new Plan(run -> scenario.run(new World(run)), policy, stepLimit));
        String given = System.getProperty("fermata.seed", "").strip();
        Finding found = given.isEmpty() ? explorer.explore(firstSeed, runs) : explorer.explore(parse(given), 1);
        if (found != null) {
            SimulationFailure failure =
                    new SimulationFailure(found.message(), found.failures().get(0), found.seed(), found.story());
            found.failures().stream().skip(1).forEach(failure::addSuppressed);
            throw failure;
        }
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
