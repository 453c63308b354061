package dev.fermata.internal;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** For one class of machine, the source positions of the states that have been asked for. */
final class Positions {
    private static final ClassValue<Positions> BY_CLASS = new ClassValue<>() {
        @Override
        protected Positions computeValue(Class<?> machine) {
            return new Positions();
        }
    };

    /** Replaced, never changed. A race can only lose an entry, which is then made again. */
    private volatile @Nullable StackTraceElement[] byState = {};

    private Positions() {}

    static StackTraceElement of(StateMachine<?> machine, int state) {
        Positions known = BY_CLASS.get(machine.getClass());
        @Nullable StackTraceElement[] byState = known.byState;
        StackTraceElement position = state < byState.length ? byState[state] : null;
        if (position == null) {
            position = machine.position();
            byState = Arrays.copyOf(byState, Math.max(byState.length, state + 1));
            byState[state] = position;
            known.byState = byState;
        }
        return position;
    }
}
