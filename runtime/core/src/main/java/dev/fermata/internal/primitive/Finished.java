package dev.fermata.internal.primitive;

import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Frame;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** A coroutine whose outcome is known from the start. It never changes, so any loop may await it any number of times. */
public final class Finished<T extends @Nullable Object> extends Coroutine<T> {
    private final @Nullable Object value;
    private final @Nullable Throwable failure;

    private Finished(@Nullable Object value, @Nullable Throwable failure) {
        this.value = value;
        this.failure = failure;
    }

    public static <T extends @Nullable Object> Coroutine<T> withValue(@Nullable Object value) {
        return new Finished<>(value, null);
    }

    public static <T extends @Nullable Object> Coroutine<T> withFailure(Throwable failure) {
        return new Finished<>(null, failure);
    }

    /** Makes the call, and returns its coroutine or one that fails as the call did. */
    public static <T extends @Nullable Object> Coroutine<T> orCoroutineOf(Callable<? extends Coroutine<T>> call) {
        requireNonNull(call, "call");
        try {
            return call.call();
        } catch (Exception failure) {
            return withFailure(failure);
        }
    }

    @Override
    protected boolean suspends(Frame caller) throws Throwable {
        if (failure != null) {
            throw failure;
        }
        return gives(caller, value);
    }

    @Override
    protected boolean isReusable() {
        return true;
    }

    @Override
    protected Frame asRoot() {
        return new Finished<>(value, failure);
    }
}
