package dev.fermata.internal.simulation;

import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Job;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Makes a run's choices as a {@link Path} says, and notes which options each had. It offers no choice whose options can't lead
 * to different runs.
 */
final class Script implements Chooser {
    /** With more options than this, a random number is not worth a branch for each. */
    private static final int MOST_NUMBERS = 16;

    private static final long USERS_STREAM = 16;

    private final Dice dice;
    private final Iterator<Path> departures;
    private final BooleanSupplier canSuspensionMatter;
    private @Nullable Path nextDeparture;
    private int[] options = new int[16];
    private int choices;

    /** A kind of choice that it has met and doesn't enumerate. */
    private @Nullable String gap;

    /** The task that has suspended for a ready answer in the last step, if nothing has happened since. */
    private @Nullable Fiber justDelayed;

    Script(Path path, Dice dice, BooleanSupplier canSuspensionMatter) {
        this.dice = dice;
        this.canSuspensionMatter = canSuspensionMatter;
        departures = path.departures().iterator();
        nextDeparture = departures.hasNext() ? departures.next() : null;
    }

    /** How many options each of its choices had. */
    int[] options() {
        return Arrays.copyOf(options, choices);
    }

    @Nullable
    String gap() {
        return gap != null || !dice.wasRolled
                ? gap
                : "it uses the network, or random numbers other than small ones of world.random()";
    }

    @Override
    public void noteGap(String reason) {
        gap = reason;
    }

    private int choose(int count) {
        if (count < 2) {
            return 0;
        }
        if (choices == options.length) {
            options = Arrays.copyOf(options, 2 * choices);
        }
        options[choices++] = count;
        Path departure = nextDeparture;
        if (departure == null || departure.position() != choices - 1) {
            return 0;
        }
        nextDeparture = departures.hasNext() ? departures.next() : null;
        // The code may have changed since the seed was printed.
        return Math.min(departure.option(), count - 1);
    }

    /** To go straight on after a delay is the same as the run in which the answer wasn't delayed. */
    @Override
    public Fiber pick(List<Fiber> ready) {
        List<Fiber> distinct = ready;
        if (ready.size() > 1 && ready.contains(justDelayed)) {
            distinct = new ArrayList<>(ready);
            distinct.remove(justDelayed);
        }
        justDelayed = null;
        return distinct.get(choose(distinct.size()));
    }

    @Override
    public void intervened() {
        justDelayed = null;
    }

    /** Tasks are picked in every order anyway, so only a tie with a timeout counts. */
    @Override
    public boolean shuffle(List<Job> tied) {
        boolean changed = false;
        for (int i = 0;
                i < tied.size() && !tied.subList(i, tied.size()).stream().allMatch(Fiber.class::isInstance);
                i++) {
            int option = choose(tied.size() - i);
            tied.add(i, tied.remove(i + option));
            changed |= option > 0;
        }
        return changed;
    }

    @Override
    public boolean holdsCallBack() {
        return choose(2) == 1;
    }

    @Override
    public int pickCall(int count) {
        return choose(count);
    }

    @Override
    public boolean delaysAnswer() {
        boolean delays = canSuspensionMatter.getAsBoolean() && choose(2) == 1;
        if (delays) {
            justDelayed = Fibers.current();
        }
        return delays;
    }

    @Override
    public long pause(long longestNanos) {
        noteGap("a pause may have any length");
        return choose(2) * longestNanos;
    }

    @Override
    public boolean pausesHost() {
        return choose(2) == 1;
    }

    /** Once the work has begun, the cancel may come between any two things that happen. */
    @Override
    public Cancels.Trigger newTrigger() {
        return new Cancels.Trigger() {
            private @Nullable Fiber last;

            @Override
            public @Nullable Fiber suspended(Fiber task, int number) {
                last = task;
                return null;
            }

            @Override
            public @Nullable Fiber beforeStep(Fiber task) {
                return null;
            }

            @Override
            public @Nullable Fiber beforeChoice() {
                return last != null && choose(2) == 1 ? last : null;
            }
        };
    }

    @Override
    @SuppressWarnings("serial") // It is never stored.
    public Random usersRandom() {
        Random seeded = dice.stream(USERS_STREAM);
        return new Random() {
            @Override
            public boolean nextBoolean() {
                return choose(2) == 1;
            }

            @Override
            public int nextInt(int bound) {
                return bound > 0 && bound <= MOST_NUMBERS ? choose(bound) : seeded.nextInt(bound);
            }

            @Override
            public int nextInt(int origin, int bound) {
                long count = (long) bound - origin;
                return count > 0 && count <= MOST_NUMBERS
                        ? origin + choose((int) count)
                        : seeded.nextInt(origin, bound);
            }

            @Override
            protected int next(int bits) {
                return seeded.nextInt() >>> (Integer.SIZE - bits);
            }
        };
    }
}
