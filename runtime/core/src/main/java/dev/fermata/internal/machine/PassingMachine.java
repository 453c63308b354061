package dev.fermata.internal.machine;

import static java.util.Objects.requireNonNull;

import dev.fermata.Awaitable;
import dev.fermata.internal.primitive.Discardable;
import org.jspecify.annotations.Nullable;

/**
 * The machine of a body that returns the value of an await as it is. If that value is then dropped, it goes back to where it
 * came from. Like its supertypes, this class must declare no member types.
 *
 * @param <T> the type of the body's value
 */
public class PassingMachine<T extends @Nullable Object> extends StateMachine<T> implements Discardable {
    /** Null unless its value may be dropped. A whole chain of such machines shares one. */
    private @Nullable PassedValue passed;

    /** For generated subclasses. */
    protected PassingMachine(int format) {
        super(format);
    }

    /** What to await for a value that the body returns as it is. */
    public final <V extends @Nullable Object> Awaitable<V> passOn(Awaitable<V> source) {
        return passed == null ? source : track(source, passed);
    }

    private static <V extends @Nullable Object> Awaitable<V> track(Awaitable<V> source, PassedValue passed) {
        if (source instanceof PassingMachine<?> callee && callee.depth == 0) {
            callee.passed = passed;
            return source;
        }
        Discardable discardable = Discardable.of(source);
        return discardable == null ? source : passed.from(source, discardable);
    }

    @Override
    public final void mayBeDiscarded() {
        if (passed == null) {
            passed = new PassedValue();
        }
    }

    @Override
    public final void discard(@Nullable Object value) {
        requireNonNull(passed).discard(value);
    }

    @Override
    public final boolean discardsAnywhere() {
        return requireNonNull(passed).discardsAnywhere();
    }
}
