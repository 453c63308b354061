package dev.fermata;

import static java.util.Objects.requireNonNull;

import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Frame;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** A coroutine whose outcome is known from the start. */
final class Finished<T extends @Nullable Object> extends Coroutine<T> {
    private @Nullable Object value;
    private @Nullable Throwable failure;

    private Finished(@Nullable Object value, @Nullable Throwable failure) {
        this.value = value;
        this.failure = failure;
    }

    static <T extends @Nullable Object> Coroutine<T> withValue(@Nullable Object value) {
        return new Finished<>(value, null);
    }

    static <T extends @Nullable Object> Coroutine<T> withFailure(Throwable failure) {
        return new Finished<>(null, failure);
    }

    /** Makes the call, and gives its coroutine or one that fails as the call did. */
    static <T extends @Nullable Object> Coroutine<T> orCoroutineOf(Callable<? extends Coroutine<T>> call) {
        requireNonNull(call, "call");
        try {
            return call.call();
        } catch (Exception failure) {
            return withFailure(failure);
        }
    }

    @Override
    protected boolean suspends(Frame caller) throws Throwable {
        Object given = value;
        Throwable thrown = failure;
        ended();
        if (thrown != null) {
            throw thrown;
        }
        return gives(caller, given);
    }

    @Override
    protected @Nullable Object step(Fiber fiber) throws Throwable {
        return stepAsOwnCaller();
    }

    @Override
    protected void ended() {
        value = null;
        failure = null;
    }
}
