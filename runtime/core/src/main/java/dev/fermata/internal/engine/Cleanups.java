package dev.fermata.internal.engine;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * The cleanup that one fiber is inside, and a cancel that waits for its end. A cancel is known by the level of the scope that
 * it came from, and only cleanup that began inside that scope holds it back.
 */
final class Cleanups {
    /** The level of no cancel. */
    static final int NONE = Integer.MAX_VALUE;

    /** A loop that suspends only in cleanup would put a cancel off for ever. Leaving nested blocks takes fewer than this. */
    private static final int MAX_FURTHER = 8;

    /**
     * An awaiting {@code finally} block or close that has begun.
     *
     * @param level that of the innermost scope around it
     * @param cancelledLevel the same for the innermost cleanup that has had its cancel, or -1
     */
    record Open(@Nullable Open outer, int level, int cancelledLevel) {}

    @Nullable
    Open innermost;

    int depth;

    private int held = NONE;

    /** How many cleanups have begun when the held cancel was free to strike. */
    private int further;

    /** Whether the cleanup that is ending has thrown. */
    boolean hasThrown;

    /** Cancels count as one until the fiber would have had a turn. */
    private boolean isHeldForATurn;

    void begin(int level, boolean isCausedByCancel) {
        if (due() != NONE) {
            further++;
        }
        int inherited = innermost == null ? -1 : innermost.cancelledLevel;
        innermost = new Open(innermost, level, isCausedByCancel ? level : inherited);
        depth++;
    }

    void end() {
        innermost = requireNonNull(innermost).outer;
        depth--;
    }

    /** Whether a cancel from that level is the first to meet cleanup. */
    boolean holdsBack(int level) {
        return isInside(level) && requireNonNull(innermost).cancelledLevel < level && !(held != NONE && isHeldForATurn);
    }

    private boolean isInside(int level) {
        return innermost != null && innermost.level >= level;
    }

    void hold(int level, Scheduler scheduler) {
        if (held == NONE) {
            further = 0;
            isHeldForATurn = false;
            scheduler.callSoon(() -> isHeldForATurn = true, null);
        }
        held = Math.min(held, level);
    }

    /** The level of the held cancel, if no cleanup is in its way any more. */
    int due() {
        return isInside(held) ? NONE : held;
    }

    /** Whether the held cancel must strike as a cleanup ends, and not wait for a suspension. */
    boolean isOverdue() {
        boolean mayThrow = !hasThrown;
        hasThrown = false;
        return mayThrow && further >= MAX_FURTHER && due() != NONE;
    }

    /** A cancel from that level strikes, which stands for any from further in. */
    void struck(int level) {
        dropFrom(level);
        if (innermost != null && innermost.level >= level) {
            innermost = new Open(innermost.outer, innermost.level, innermost.level);
        }
    }

    void dropFrom(int level) {
        if (held >= level) {
            held = NONE;
        }
    }
}
