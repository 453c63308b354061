package dev.fermata.internal.simulation;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tries seed after seed, and makes sure that a failure replays before it names its seed. */
public final class Explorer {
    private static final long PROGRESS_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final int REPLAYS = 20;
    private static final long REPLAY_STEPS = 500_000;

    private static final String STAGE_ADVICE =
            "A task waited for a stage or a callback. If another thread ends that, the scenario is"
                    + " not deterministic, and virtual time didn't wait for it. Replace it with a fake.\n";

    private final Plan plan;

    /** The places that have made a thread. A library may do that once, as it is initialised. */
    private final Set<List<StackTraceElement>> threadMakers = new HashSet<>();

    public Explorer(Plan plan) {
        this.plan = plan;
    }

    /** Returns null if every run passes. A single run is a replay, and so is not simplified. */
    public @Nullable Finding explore(long firstSeed, int runs) {
        long start = System.nanoTime();
        long nextProgress = PROGRESS_NANOS;
        for (int done = 0; done < runs; done++) {
            Attempt attempt = play(Seed.of(firstSeed + done), false, false);
            if (attempt.hasFailed()) {
                Attempt told = replay(attempt, true);
                Attempt simplest = runs == 1 ? told : Simplifier.simplify(told, seed -> play(seed, false, false));
                Attempt shown = simplest.equals(told) ? told : replay(simplest, false);
                return describe(shown, attempt, told.run().gaveUpOnAStage, done + 1, runs);
            }
            long nanos = System.nanoTime() - start;
            if (nanos >= nextProgress) {
                nextProgress = nanos + PROGRESS_NANOS;
                System.err.printf(
                        Locale.ROOT,
                        "Simulation: %,d of %,d runs have passed, about %,d s to go%n",
                        done + 1,
                        runs,
                        Math.round(nanos / 1e9 / (done + 1) * (runs - done - 1)));
            }
        }
        return null;
    }

    private Attempt play(Seed seed, boolean told, boolean patient) {
        Run run = new Run(plan, seed, told, patient);
        Attempt attempt = new Attempt(run, run.play());
        if (run.wasInterrupted()) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(
                    "The simulation was interrupted in seed " + seed.number(),
                    attempt.hasFailed() ? attempt.cause() : null);
        }
        IllegalStateException intrusion = run.intrusion;
        Throwable newThread = run.newThread;
        if (intrusion == null && newThread != null && !threadMakers.add(siteOf(newThread))) {
            intrusion = notDeterministic("It starts a thread.", newThread);
        }
        if (intrusion != null) {
            throw withFailures(intrusion, attempt);
        }
        return attempt;
    }

    private static List<StackTraceElement> siteOf(Throwable place) {
        return Stream.of(place.getStackTrace())
                .takeWhile(call -> !call.getClassName().equals(Run.class.getName()))
                .toList();
    }

    /** Plays a failed run again, several times and a little apart, so that a look at the real clock shows. */
    private Attempt replay(Attempt failed, boolean patient) {
        Attempt told = play(failed.seed(), true, patient);
        check(failed, told);
        for (int i = 1; i < REPLAYS && i * failed.run().cost() < REPLAY_STEPS; i++) {
            LockSupport.parkNanos(700_000);
            check(failed, play(failed.seed(), false, false));
        }
        return told;
    }

    private static void check(Attempt failed, Attempt again) {
        if (!again.failsLike(failed) || again.run().fingerprint != failed.run().fingerprint) {
            String otherwise = again.hasFailed() ? "took other steps or failed otherwise" : "passed";
            throw withFailures(
                    notDeterministic("A run failed, and its replay " + otherwise + ".", failed.cause()), failed);
        }
    }

    private static IllegalStateException withFailures(IllegalStateException verdict, Attempt attempt) {
        attempt.failures().stream()
                .filter(failure -> !failure.equals(verdict) && !failure.equals(verdict.getCause()))
                .forEach(verdict::addSuppressed);
        return verdict;
    }

    static IllegalStateException notDeterministic(String evidence, Throwable cause) {
        return new IllegalStateException(
                "The scenario is not deterministic, so no seed would replay it. " + evidence
                        + " Use the loop's time, world.random() and toThread in place of the real clock, other random numbers,"
                        + " threads and foreign stages, and keep no state from run to run.",
                cause);
    }

    private static Finding describe(Attempt told, Attempt first, boolean gaveUpOnAStage, int run, int runs) {
        List<Throwable> failures = List.copyOf((told.isBare() ? first : told).failures());
        long seed = told.seed().number();
        String story = told.run().story.toString();
        String message = String.format(
                Locale.ROOT,
                "Run %,d of %,d failed: %s\nTo replay it, add .seed(%dL).runs(1) to the simulation, or run with -Dfermata.seed=%d\n%s%s",
                run,
                runs,
                failures.get(0).toString().strip(),
                seed,
                seed,
                story,
                gaveUpOnAStage ? STAGE_ADVICE : "");
        return new Finding(seed, failures, story, message);
    }
}
