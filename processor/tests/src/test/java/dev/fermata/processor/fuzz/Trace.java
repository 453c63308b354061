package dev.fermata.processor.fuzz;

import dev.fermata.CancelledError;
import dev.fermata.processor.fuzz.Plan.Fate;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/** The side effects of one run of one program, and the state that steers it. */
final class Trace {
    /** How often a loop's bound says yes before it says no. */
    private static final int ROUNDS = 2;

    final List<String> events = new ArrayList<>();
    final Queue<Runnable> deferred = new ArrayDeque<>();

    private final Plan plan;
    private final boolean blocking;
    private final Map<Integer, Integer> rounds = new HashMap<>();
    private int awaits;

    Trace(Plan plan, boolean blocking) {
        this.plan = plan;
        this.blocking = blocking;
    }

    int awaits() {
        return awaits;
    }

    boolean again(int loop) {
        return rounds.merge(loop, 1, Integer::sum) % (ROUNDS + 1) != 0;
    }

    /** What the next await must do. Blocking code never suspends, and gets its CancelledError from here. */
    Fate nextFate() {
        Fate fate = plan.fateOf(awaits++);
        if (!blocking) {
            return fate;
        }
        return switch (fate) {
            case FINISHES_AT_ONCE, SUSPENDS -> Fate.FINISHES_AT_ONCE;
            case FAILS_AT_ONCE, FAILS_AFTER_SUSPENDING -> Fate.FAILS_AT_ONCE;
            case IS_CANCELLED -> throw new CancelledError();
        };
    }
}
