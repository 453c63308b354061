package dev.fermata.internal.machine;

import dev.fermata.internal.inspect.AsyncTraces;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** For each class of machine, the source positions of the states that have been asked for. */
final class SourcePositions {
    private static final ClassValue<SourcePositions> BY_CLASS = new ClassValue<>() {
        @Override
        protected SourcePositions computeValue(Class<?> machine) {
            return new SourcePositions(AsyncTraces.isHidden(machine.getName()));
        }
    };

    private final boolean hidden;

    /** An array is replaced, never changed. A race can only lose an entry, which is then made again. */
    private volatile @Nullable StackTraceElement[] byState = {};

    private SourcePositions(boolean hidden) {
        this.hidden = hidden;
    }

    /** Null for the library's own machines. */
    static @Nullable StackTraceElement of(StateMachine<?> machine, int state) {
        SourcePositions known = BY_CLASS.get(machine.getClass());
        if (known.hidden) {
            return null;
        }
        @Nullable StackTraceElement[] positions = known.byState;
        StackTraceElement position = state < positions.length ? positions[state] : null;
        if (position == null) {
            position = machine.position();
            positions = Arrays.copyOf(positions, Math.max(positions.length, state + 1));
            positions[state] = position;
            known.byState = positions;
        }
        return position;
    }
}
