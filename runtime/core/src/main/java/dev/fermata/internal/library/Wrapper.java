package dev.fermata.internal.library;

import static java.util.Objects.requireNonNull;

import dev.fermata.Awaitable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An operation whose value is that of the one awaitable that it was given. */
abstract class Wrapper<T extends @Nullable Object> extends Operation<T> {
    private @Nullable Awaitable<T> inner;
    private final @Nullable Releasing source;

    Wrapper(Awaitable<T> inner) {
        this.inner = requireNonNull(inner, "awaitable");
        source = Releasing.of(inner);
    }

    @Override
    public final @Nullable Object operand(int position) {
        return inner;
    }

    /** Returns the awaitable, and lets go of it. */
    final Awaitable<T> takeInner() {
        Awaitable<T> taken = requireNonNull(inner);
        inner = null;
        return taken;
    }

    @Override
    protected void release(@Nullable Object value) {
        Tasks.discard(source, value);
    }

    @Override
    public final boolean discardsAnywhere() {
        return !isMarked() && source != null && source.discardsAnywhere();
    }

    @Override
    final void discardWith(Consumer<@Nullable Object> release) {
        super.discardWith(release);
        if (source instanceof Operation<?> operation) {
            operation.discardWith(release);
        }
    }
}
