package dev.fermata.internal.simulation;

import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Job;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Random;

/**
 * Makes a run's choices by chance. A uniform shuffle rarely starves one task for long, so most runs go by random priorities that drop at
 * a few points, after PCT (Burckhardt and others, ASPLOS 2010). A run's length isn't known from its seed, so those points come
 * at a rate that the seed picks.
 */
public final class Turns implements Chooser {
    public enum Policy {
        MIXED,
        /** Only to measure the other against. */
        UNIFORM,
        IN_ORDER,
        /** A run that is given a random seed all the same is as under {@link #MIXED}. */
        EXHAUSTIVE
    }

    private enum Style {
        UNIFORM,
        PRIORITIES,
        MOSTLY_IN_ORDER,
        IN_ORDER
    }

    private static final long ANSWERS_STREAM = 32;
    private static final long USERS_STREAM = 16;

    /** Most runs aim a cancel at one of so many suspensions, and the others further. */
    private static final int EARLY = 20;

    private final Dice dice;
    private final Random random;
    private final Style style;

    /** On average, how many choices there are between two changes. */
    private final int changeEvery;

    private final IdentityHashMap<Fiber, Integer> priorities = new IdentityHashMap<>();
    private int lowest;

    private final Random cancels;
    private final Random answers;
    private final Random pauses;

    /** Of four answers that are ready, how many come late. */
    private final int lateAnswers;

    /** On average, how many chances for a pause there are between two pauses. */
    private final int pauseEvery;

    Turns(Dice dice, Policy policy) {
        this.dice = dice;
        random = dice.streamOf(Dice.Kind.ORDER);
        int roll = random.nextInt(10);
        style = switch (policy) {
            case MIXED, EXHAUSTIVE -> roll < 6 ? Style.PRIORITIES : roll < 9 ? Style.UNIFORM : Style.MOSTLY_IN_ORDER;
            case UNIFORM -> Style.UNIFORM;
            case IN_ORDER -> Style.IN_ORDER;
        };
        changeEvery = 2 << random.nextInt(7);
        cancels = dice.streamOf(Dice.Kind.CANCEL);
        answers = dice.stream(ANSWERS_STREAM);
        lateAnswers = style == Style.IN_ORDER ? 0 : Math.min(4, 1 + answers.nextInt(6));
        pauses = dice.streamOf(Dice.Kind.PAUSE);
        pauseEvery = 2 << pauses.nextInt(7);
    }

    @Override
    public Fiber pick(List<Fiber> choices) {
        if (choices.size() == 1) {
            return choices.get(0);
        }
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

    @Override
    public boolean shuffle(List<Job> tied) {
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

    @Override
    public boolean holdsCallBack() {
        int odds = style == Style.UNIFORM ? 2 : changeEvery;
        return style != Style.IN_ORDER && random.nextInt(odds) != 0 && dice.allows(Dice.Kind.ORDER);
    }

    @Override
    public int pickCall(int count) {
        int picked = style == Style.IN_ORDER ? 0 : random.nextInt(count);
        return picked > 0 && dice.allows(Dice.Kind.ORDER) ? picked : 0;
    }

    @Override
    public boolean delaysAnswer() {
        return answers.nextInt(4) < lateAnswers && dice.allows(Dice.Kind.ORDER);
    }

    @Override
    public long pause(long longestNanos) {
        if (pauses.nextInt(pauseEvery) != 0) {
            return 0;
        }
        // The longest breaks most, and a shorter one puts the task between two others.
        long nanos = pauses.nextBoolean() ? longestNanos : 1 + (long) (pauses.nextDouble() * (longestNanos - 1));
        return dice.allows(Dice.Kind.PAUSE) ? nanos : 0;
    }

    @Override
    public boolean pausesHost() {
        return pauses.nextInt(3) == 0;
    }

    @Override
    public Cancels.Trigger newTrigger() {
        int roll = cancels.nextInt(20);
        boolean whenWoken = cancels.nextBoolean();
        // Much work has only a few suspensions, and some has thousands.
        int aim = 1
                + (roll < 3
                        ? EARLY + cancels.nextInt(EARLY << cancels.nextInt(8))
                        : cancels.nextInt(roll < 7 ? EARLY / 5 : EARLY));
        return new Cancels.Ambush(roll < 19 ? aim : 0, whenWoken, dice);
    }

    @Override
    public Random usersRandom() {
        return dice.stream(USERS_STREAM);
    }

    @Override
    public void forget(Fiber ended) {
        priorities.remove(ended);
    }
}
