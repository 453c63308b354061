package dev.fermata.internal.machine;

import static java.util.Objects.requireNonNull;

import dev.fermata.internal.context.Locals;
import dev.fermata.internal.engine.Fibers;
import org.jspecify.annotations.Nullable;

/**
 * The machines of a generator: the one that emits, and behind it those that returned it from inside a {@code try}. So an
 * item costs the same however many generators have returned one another.
 */
final class GeneratorStack {
    private static final int MAX_LEVELS = 1_280_000;

    private static final class Level {
        final StateMachine<?> machine;

        @Nullable
        Level outer;

        /** What the machine returned as its last act, and so ends with. */
        @Nullable
        Level continuedBy;

        boolean ended;

        /** Whether it is behind an adapted method's body, and goes on in {@link #context} rather than in that one's. */
        boolean keepsContext;

        @Nullable
        Locals context;

        Level(StateMachine<?> machine) {
            this.machine = machine;
        }
    }

    private @Nullable Level innermost;
    private @Nullable Level outermost;
    private int levels = 1;

    /** The generator that has taken over its machines, and the last of those to end. */
    private @Nullable Generator<?> taker;

    private @Nullable Level lent;

    /** Whether a task is running one of the machines. */
    boolean busy;

    /** How many awaiting {@code finally} blocks its last emit was inside. */
    int openCleanups;

    /** Why it can't go on although it didn't reach its end, or null. */
    @Nullable
    String cutShort;

    GeneratorStack(StateMachine<?> machine) {
        innermost = new Level(machine);
        outermost = innermost;
    }

    /** Null once all have ended. */
    @Nullable
    StateMachine<?> innermost() {
        return innermost == null ? null : innermost.machine;
    }

    /** Keeps what the machines of the next {@link #push} set in the context from the one that will be behind them. */
    void keepContext(boolean replaces) {
        Level behind = replaces ? requireNonNull(innermost).outer : innermost;
        if (behind != null && !behind.keepsContext) {
            behind.context = Locals.capture();
            behind.keepsContext = true;
        }
    }

    /** Drops the innermost machine, and returns the one behind it. */
    @Nullable
    StateMachine<?> pop() {
        drop();
        restoreContext();
        return innermost();
    }

    /** Gives the innermost machine the context that has been kept for it, if any. */
    void restoreContext() {
        Level next = innermost;
        if (next != null && next.keepsContext) {
            Locals.switchTo(Fibers.current(), next.context);
            next.keepsContext = false;
            next.context = null;
        }
    }

    private void drop() {
        Level ended = requireNonNull(innermost);
        ended.machine.ended();
        ended.ended = true;
        innermost = ended.outer;
        levels--;
        if (innermost == null) {
            outermost = null;
        }
    }

    /** The generator that hands out its items since that returned it, or null if there is none or they have ended. */
    @Nullable
    Generator<?> taker() {
        while (lent != null && lent.continuedBy != null) {
            lent = lent.continuedBy;
        }
        return lent == null || lent.ended ? null : taker;
    }

    /** Takes over the machines of another generator, which must have some, in front of the innermost or in its place. */
    void push(GeneratorStack other, boolean replaces, Generator<?> owner) {
        if (levels + other.levels > MAX_LEVELS) {
            throw new StackOverflowError("Generators are nested more than " + MAX_LEVELS + " deep");
        }
        if (replaces) {
            requireNonNull(innermost).continuedBy = other.outermost;
            drop();
        }
        other.taker = owner;
        other.lent = other.outermost;
        requireNonNull(other.outermost).outer = innermost;
        if (innermost == null) {
            outermost = other.outermost;
        }
        innermost = other.innermost;
        levels += other.levels;
        other.innermost = null;
        other.outermost = null;
        other.levels = 0;
    }
}
