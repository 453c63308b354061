package dev.fermata.internal.simulation;

import java.util.Random;

/**
 * The random numbers of one run. Each user has a stream of its own, so that calming one kind leaves the others' choices as
 * they were. They are {@link Random}s, whose algorithm is specified, and so the same on every JDK.
 */
public final class Dice {
    public enum Kind {
        ORDER(1),
        NETWORK(2),
        CANCEL(4),
        PAUSE(8);

        final int bit;

        Kind(int bit) {
            this.bit = bit;
        }
    }

    final Seed seed;

    /** How many disturbances have been picked. */
    long picked;

    /** How many of them have been let through. */
    long made;

    /** Whether the run has depended on a random number. */
    boolean wasRolled;

    Dice(Seed seed) {
        this.seed = seed;
    }

    public Random streamOf(Kind kind) {
        return stream(kind.bit);
    }

    /** Neighbouring seeds of {@code Random} start alike, so they are mixed first (SplitMix64). */
    Random stream(long number) {
        long mixed = seed.base() * 0x9E3779B97F4A7C15L + number * 0xD1B54A32D192ED03L;
        mixed = (mixed ^ (mixed >>> 30)) * 0xBF58476D1CE4E5B9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
        return new Watched(mixed ^ (mixed >>> 31));
    }

    @SuppressWarnings("serial") // It is never stored.
    private final class Watched extends Random {
        Watched(long seed) {
            super(seed);
        }

        @Override
        protected int next(int bits) {
            wasRolled = true;
            return super.next(bits);
        }
    }

    /** Asked for each disturbance that a stream has picked. With false, the usual thing must happen instead. */
    public boolean allows(Kind kind) {
        boolean allowed = seed.has(kind) && (kind == Kind.CANCEL || seed.letsThrough(picked++));
        made += allowed ? 1 : 0;
        return allowed;
    }
}
