package dev.fermata.internal.machine;

import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Scheduler;
import org.jspecify.annotations.Nullable;

/**
 * The machine of a body that passes a value on from inside a {@code try}. If the cleanup of that then throws, or a cancel
 * strikes at its end, the value is discarded. Like its supertypes, this class must declare no member types.
 *
 * @param <T> the type of the body's value
 */
public class GuardedMachine<T extends @Nullable Object> extends PassingMachine<T> {
    /** For generated subclasses. */
    @SuppressWarnings("this-escape") // The method is final, and only sets a field.
    protected GuardedMachine(int format) {
        super(format);
        mayBeDiscarded();
    }

    @Override
    final void threw() {
        Scheduler.of(Fibers.current()).runGuarded(() -> discard(null), "Discarding a value");
    }
}
