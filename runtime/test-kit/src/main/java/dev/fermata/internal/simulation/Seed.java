package dev.fermata.internal.simulation;

import org.jspecify.annotations.Nullable;

/**
 * All that decides a run. The base feeds the random numbers. A simplified seed also says which of the disturbances that those
 * pick are let through, and packs that into the same {@code long}, so that one number still replays it.
 *
 * @param calmed a bit for each kind that is left out
 * @param from the number of the first disturbance that is let through
 * @param until the number after the last, or {@link #NO_END}
 */
record Seed(long base, int calmed, int from, int until) {
    static final int NO_END = 1023;

    /** The top byte of a simplified seed. Below it come 10 bits of until, 10 of from, 4 of calmed and 32 of the base. */
    private static final long TAG = 0x5A;

    /** The top bytes of the seeds of an exhaustive search. Below come a run's path or, if that is too long, its number. */
    private static final long PATH_TAG = 0x5B;

    private static final long RUN_TAG = 0x5C;
    private static final long BELOW_TAG = (1L << 56) - 1;

    static long numberOf(Path path, long run) {
        long packed = path.packed();
        return packed > 0 ? PATH_TAG << 56 | packed : RUN_TAG << 56 | run;
    }

    /** Null unless the number holds a path. */
    static @Nullable Path pathIn(long number) {
        return number >>> 56 == PATH_TAG ? Path.unpacked(number & BELOW_TAG) : null;
    }

    /** Zero unless the number names a run of an exhaustive search. */
    static long runIn(long number) {
        return number >>> 56 == RUN_TAG ? number & BELOW_TAG : 0;
    }

    static Seed of(long number) {
        return number >>> 56 == TAG
                ? new Seed(
                        number & 0xFFFF_FFFFL,
                        (int) (number >>> 32) & 15,
                        (int) (number >>> 36) & NO_END,
                        (int) (number >>> 46) & NO_END)
                : new Seed(number, 0, 0, NO_END);
    }

    long number() {
        return calmed == 0 && from == 0 && until == NO_END
                ? base
                : TAG << 56 | (long) until << 46 | (long) from << 36 | (long) calmed << 32 | base;
    }

    boolean canBeSimplified() {
        return base >>> 32 == 0;
    }

    boolean has(Dice.Kind kind) {
        return (calmed & kind.bit) == 0;
    }

    boolean letsThrough(long disturbance) {
        return disturbance >= from && (until == NO_END || disturbance < until);
    }

    Seed without(Dice.Kind kind) {
        return new Seed(base, calmed | kind.bit, from, until);
    }

    Seed between(int first, int end) {
        return new Seed(base, calmed, first, end);
    }
}
