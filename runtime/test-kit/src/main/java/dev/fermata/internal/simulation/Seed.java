package dev.fermata.internal.simulation;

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
