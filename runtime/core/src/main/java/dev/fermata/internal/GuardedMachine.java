package dev.fermata.internal;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.library.Releasing;
import org.jspecify.annotations.Nullable;

/**
 * The machine of a body that passes a value on from inside a {@code try}. If the cleanup of that then throws, or a cancel
 * strikes at its end, the value is discarded. Like its supertypes, this class must declare no member types.
 *
 * @param <T> the type of the body's value
 */
public abstract class GuardedMachine<T extends @Nullable Object> extends PassingMachine<T> {
    /** For generated subclasses. */
    @SuppressWarnings("this-escape") // The method is final, and only sets a field.
    protected GuardedMachine() {
        mayBeDiscarded();
    }

    /** As {@link StateMachine#of}. */
    public static <T extends @Nullable Object, M extends StateMachine<T>> Coroutine<T> of(M machine, Step<M, T> step) {
        return ofInferred(machine, step);
    }

    /** As {@link StateMachine#ofInferred}. */
    public static <T extends @Nullable Object, M extends StateMachine<?>> Coroutine<T> ofInferred(
            M machine, Step<M, T> step) {
        return StateMachine.<T, M>ofInferred(machine, running -> {
            try {
                return step.run(running);
            } catch (Throwable failure) {
                Releasing source = (Releasing) running;
                Scheduler.of(Fibers.current()).runGuarded(() -> source.discard(null), "Discarding a value");
                throw failure;
            }
        });
    }
}
