package dev.fermata.internal.simulation;

import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Looks for a run that fails in the same way with fewer switches and faults. Its effort is counted in steps, so it too replays. */
final class Simplifier {
    private static final int OTHER_SEEDS = 500;
    private static final long STEP_BUDGET = 2_000_000;

    private final Function<Seed, Attempt> player;
    private Attempt best;
    private long steps;

    private Simplifier(Function<Seed, Attempt> player, Attempt first) {
        this.player = player;
        best = first;
        steps = first.run().cost();
    }

    static Attempt simplify(Attempt first, Function<Seed, Attempt> player) {
        Simplifier search = new Simplifier(player, first);
        search.calm();
        Random random = first.run().dice.stream(0);
        int picked = (int) Math.min(first.run().dice.picked, Seed.NO_END / 2);
        for (int i = 1; i <= OTHER_SEEDS && search.best.run().dice.made > 1; i++) {
            Attempt before = search.best;
            Seed other = Seed.of(first.seed().base() + i);
            search.failsWith(other);
            if (other.canBeSimplified()) {
                // Calming a disturbance changes all that follows, so a few that are enough may have to be found anew.
                int start = random.nextInt(picked + 1);
                int few = 1 + random.nextInt((int) Math.min(before.run().dice.made - 1, 4));
                search.failsWith(other.between(start, start + few));
            }
            if (!search.best.equals(before)) {
                search.calm();
            }
        }
        return search.best;
    }

    /** Leaves out whole kinds of disturbance, then the last ones, then the first. */
    private void calm() {
        if (!best.seed().canBeSimplified()) {
            return;
        }
        for (Dice.Kind kind : Dice.Kind.values()) {
            failsWith(best.seed().without(kind));
        }
        Seed seed = best.seed();
        int picked = (int) Math.min(best.run().dice.picked, Seed.NO_END);
        int until =
                bisect(Math.min(picked, seed.until()), seed.from(), end -> failsWith(seed.between(seed.from(), end)));
        bisect(seed.from(), until, start -> failsWith(seed.between(start, until)));
    }

    /** Returns a value that still fails, as near to the goal as halving finds. */
    private static int bisect(int failing, int goal, IntFunction<Boolean> fails) {
        while (Math.abs(failing - goal) > 1) {
            int middle = (failing + goal) / 2;
            if (fails.apply(middle)) {
                failing = middle;
            } else {
                goal = middle;
            }
        }
        return failing;
    }

    private boolean failsWith(Seed seed) {
        if (steps > STEP_BUDGET) {
            return false;
        }
        Attempt attempt = player.apply(seed);
        steps += attempt.run().cost();
        boolean fails = attempt.failsLike(best);
        if (fails && attempt.isSimplerThan(best)) {
            best = attempt;
        }
        return fails;
    }
}
