package dev.fermata.internal.simulation;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tries seed after seed, or path after path, and makes sure that a failure replays before it names its seed. */
public final class Explorer {
    private static final long PROGRESS_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final int REPLAYS = 20;
    private static final long REPLAY_STEPS = 500_000;

    /** It decides what an exhaustive search leaves to chance. */
    private static final Seed SEARCH_SEED = Seed.of(1);

    private static final String STAGE_ADVICE =
            "A task waited for a stage or a callback. If another thread ends that, the scenario is"
                    + " not deterministic, and virtual time didn't wait for it. Replace it with a fake.\n";

    private final Plan plan;
    private final Tally tally = new Tally();
    private final long start = System.nanoTime();
    private long nextProgress = PROGRESS_NANOS;

    /** The places that have made a thread. A library may do that once, as it is initialised. */
    private final Set<List<StackTraceElement>> threadMakers = new HashSet<>();

    public Explorer(Plan plan) {
        this.plan = plan;
    }

    /** Whether only an exhaustive search gives such a seed. */
    public static boolean isFromSearch(long seed) {
        return Seed.pathIn(seed) != null || Seed.runIn(seed) > 0;
    }

    /** Tries seeds that count up. A single run is a replay, and so is not simplified. */
    public Verdict explore(long firstSeed, int runs) {
        if (isFromSearch(firstSeed)) {
            return replaySearch(firstSeed);
        }
        for (int done = 0; done < runs; done++) {
            Attempt attempt = play(Seed.of(firstSeed + done), null, false, false);
            if (attempt.hasFailed()) {
                Attempt told = replay(attempt, true);
                Attempt simplest = runs == 1 ? told : Simplifier.simplify(told, seed -> play(seed, null, false, false));
                Attempt shown = simplest.equals(told) ? told : replay(simplest, false);
                return describe(
                        shown, attempt, told.run().gaveUpOnAStage, shown.seed().number(), runs);
            }
            notePassed(attempt, runs);
        }
        return new Verdict.Passed(tally, "its runs were picked at random");
    }

    /** Tries every path, or so many. */
    public Verdict search(long limit) {
        Frontier frontier = new Frontier(limit);
        String gap = null;
        for (Frontier.Next next = Frontier.first(); next != null; next = frontier.next()) {
            if (tally.runs() == limit) {
                return new Verdict.Passed(tally, "it reached its limit of runs" + (gap == null ? "" : ", and " + gap));
            }
            Attempt attempt = play(SEARCH_SEED, next.path(), false, false);
            Script script = attempt.run().script();
            if (attempt.hasFailed()) {
                return describeSearch(attempt, Seed.numberOf(next.path(), tally.runs() + 1), limit);
            } else if (!next.fits(script.options())) {
                throw notDeterministic("A run began as an earlier one, and met other choices.", null);
            }
            gap = gap != null ? gap : script.gap();
            frontier.add(next, script.options());
            notePassed(attempt, limit);
        }
        return new Verdict.Passed(tally, gap);
    }

    private Verdict replaySearch(long seed) {
        Path path = Seed.pathIn(seed);
        if (path == null) {
            return search(Seed.runIn(seed));
        }
        Attempt attempt = play(SEARCH_SEED, path, false, false);
        if (attempt.hasFailed()) {
            return describeSearch(attempt, seed, 1);
        }
        tally.add(attempt.run());
        return new Verdict.Passed(tally, "it replayed one run");
    }

    private Verdict describeSearch(Attempt failed, long seed, long limit) {
        Attempt told = replay(failed, true);
        return describe(told, failed, told.run().gaveUpOnAStage, seed, limit);
    }

    private void notePassed(Attempt attempt, long limit) {
        tally.add(attempt.run());
        long nanos = System.nanoTime() - start;
        if (nanos >= nextProgress) {
            nextProgress = nanos + PROGRESS_NANOS;
            System.err.printf(
                    Locale.ROOT,
                    "Simulation: %,d of %,d runs have passed, about %,d s to go%n",
                    tally.runs(),
                    limit,
                    Math.round(nanos / 1e9 / tally.runs() * (limit - tally.runs())));
        }
    }

    private Attempt play(Seed seed, @Nullable Path path, boolean told, boolean patient) {
        Run run = new Run(plan, seed, path, told, patient);
        Attempt attempt = new Attempt(run, run.play());
        if (run.wasInterrupted()) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(
                    "The simulation was interrupted in seed "
                            + (path == null ? seed.number() : Seed.numberOf(path, tally.runs() + 1)),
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
        Attempt told = play(failed.seed(), failed.run().path, true, patient);
        check(failed, told);
        for (int i = 1; i < REPLAYS && i * failed.run().cost() < REPLAY_STEPS; i++) {
            LockSupport.parkNanos(700_000);
            check(failed, play(failed.seed(), failed.run().path, false, false));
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

    static IllegalStateException notDeterministic(String evidence, @Nullable Throwable cause) {
        return new IllegalStateException(
                "The scenario is not deterministic, so no seed would replay it. " + evidence
                        + " Use the loop's time, world.random() and toThread in place of the real clock, other random numbers,"
                        + " threads and foreign stages, and keep no state from run to run.",
                cause);
    }

    private Verdict describe(Attempt told, Attempt first, boolean gaveUpOnAStage, long seed, long runs) {
        List<Throwable> failures = List.copyOf((told.isBare() ? first : told).failures());

        String story = told.run().story.toString();
        String message = String.format(
                Locale.ROOT,
                "Run %,d of %,d failed: %s%s\nTo replay it, add .seed(%dL).runs(1) to the simulation, or run with -Dfermata.seed=%d\n%s%s",
                tally.runs() + 1,
                runs,
                told.run().report == null ? "" : told.run().report + ": ",
                failures.get(0).toString().strip(),
                seed,
                seed,
                story,
                gaveUpOnAStage ? STAGE_ADVICE : "");
        return new Verdict.Finding(seed, failures, story, message);
    }
}
