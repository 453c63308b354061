package dev.fermata.internal.primitive;

import static java.util.Objects.requireNonNull;

import dev.fermata.Awaitable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An operation whose value is that of the one awaitable that it was given. */
public abstract class WrappingOperation<T extends @Nullable Object> extends Operation<T> {
    private @Nullable Awaitable<T> inner;
    private final @Nullable Discardable source;

    public WrappingOperation(Awaitable<T> inner) {
        this.inner = requireNonNull(inner, "awaitable");
        source = Discardable.of(inner);
    }

    @Override
    public final @Nullable Object operand(int position) {
        return inner;
    }

    /** Returns the awaitable, and lets go of it. */
    protected final Awaitable<T> takeInner() {
        Awaitable<T> taken = requireNonNull(inner);
        inner = null;
        return taken;
    }

    @Override
    protected void discardByDefault(@Nullable Object value) {
        Tasks.discard(source, value);
    }

    @Override
    public final boolean discardsAnywhere() {
        return !hasOnDiscard() && source != null && source.discardsAnywhere();
    }

    @Override
    public final void discardWith(Consumer<@Nullable Object> action) {
        super.discardWith(action);
        if (source instanceof Operation<?> operation) {
            operation.discardWith(action);
        }
    }
}
