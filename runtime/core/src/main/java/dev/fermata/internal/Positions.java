package dev.fermata.internal;

import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** For each class of machine, the source positions of the states that have been asked for. */
final class Positions extends ClassValue<AtomicReference<@Nullable StackTraceElement[]>> {
    private static final Positions BY_CLASS = new Positions();

    @Override
    protected AtomicReference<@Nullable StackTraceElement[]> computeValue(Class<?> machine) {
        return new AtomicReference<>(new StackTraceElement[0]);
    }

    /** An array is replaced, never changed. A race can only lose an entry, which is then made again. */
    @SuppressWarnings("NullAway") // The reference always holds an array.
    static StackTraceElement of(StateMachine<?> machine, int state) {
        var known = BY_CLASS.get(machine.getClass());
        @Nullable StackTraceElement[] byState = known.get();
        StackTraceElement position = state < byState.length ? byState[state] : null;
        if (position == null) {
            position = machine.position();
            byState = Arrays.copyOf(byState, Math.max(byState.length, state + 1));
            byState[state] = position;
            known.set(byState);
        }
        return position;
    }
}
