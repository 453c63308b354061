package dev.fermata.internal.simulation;

import dev.fermata.internal.engine.Fiber;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Random;

/**
 * Decides who goes next. A uniform shuffle rarely starves one task for long, so most runs go by random priorities that drop at
 * a few points, after PCT (Burckhardt and others, ASPLOS 2010). A run's length isn't known from its seed, so those points come
 * at a rate that the seed picks.
 */
public final class Turns {
    public enum Policy {
        MIXED,
        /** Only to measure the other against. */
        UNIFORM,
        IN_ORDER
    }

    private enum Style {
        UNIFORM,
        PRIORITIES,
        MOSTLY_IN_ORDER,
        IN_ORDER
    }

    private final Dice dice;
    private final Random random;
    private final Style style;

    /** On average, how many choices there are between two changes. */
    private final int changeEvery;

    private final IdentityHashMap<Fiber, Integer> priorities = new IdentityHashMap<>();
    private int lowest;

    Turns(Dice dice, Policy policy) {
        this.dice = dice;
        random = dice.streamOf(Dice.Kind.ORDER);
        int roll = random.nextInt(10);
        style = switch (policy) {
            case MIXED -> roll < 6 ? Style.PRIORITIES : roll < 9 ? Style.UNIFORM : Style.MOSTLY_IN_ORDER;
            case UNIFORM -> Style.UNIFORM;
            case IN_ORDER -> Style.IN_ORDER;
        };
        changeEvery = 2 << random.nextInt(7);
    }

    /** Picks among several tasks, of which the first has waited longest. */
    Fiber pick(List<Fiber> choices) {
        int picked = switch (style) {
            case UNIFORM -> random.nextInt(choices.size());
            case PRIORITIES -> highest(choices);
            case MOSTLY_IN_ORDER -> isChange() ? random.nextInt(choices.size()) : 0;
            case IN_ORDER -> 0;
        };
        return choices.get(picked > 0 && dice.allows(Dice.Kind.ORDER) ? picked : 0);
    }

    private int highest(List<Fiber> choices) {
        int best = 0;
        int top = Integer.MIN_VALUE;
        for (int i = 0; i < choices.size(); i++) {
            int priority = priorities.computeIfAbsent(choices.get(i), fiber -> random.nextInt(Integer.MAX_VALUE));
            if (priority > top) {
                best = i;
                top = priority;
            }
        }
        if (isChange()) {
            priorities.put(choices.get(best), --lowest);
        }
        return best;
    }

    private boolean isChange() {
        return random.nextInt(changeEvery) == 0;
    }

    /** Reorders things that are due at the same time, and returns whether it did. */
    boolean shuffle(List<?> tied) {
        if (style == Style.IN_ORDER || (style == Style.MOSTLY_IN_ORDER && !isChange())) {
            return false;
        }
        List<?> before = List.copyOf(tied);
        Random once = new Random(random.nextLong());
        if (dice.allows(Dice.Kind.ORDER)) {
            Collections.shuffle(tied, once);
        }
        return !tied.equals(before);
    }

    /** Whether a call on another thread waits for a task's turn. */
    boolean holdsCallBack() {
        int odds = style == Style.UNIFORM ? 2 : changeEvery;
        return style != Style.IN_ORDER && random.nextInt(odds) != 0 && dice.allows(Dice.Kind.ORDER);
    }

    /** Picks one of so many calls on other threads. */
    int pickCall(int count) {
        int picked = style == Style.IN_ORDER ? 0 : random.nextInt(count);
        return picked > 0 && dice.allows(Dice.Kind.ORDER) ? picked : 0;
    }

    void forget(Fiber ended) {
        priorities.remove(ended);
    }
}
