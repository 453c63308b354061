package dev.fermata.internal.bridge;

import static java.util.Objects.requireNonNull;

import dev.fermata.Continuation;
import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Fiber;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A wait that is told through a {@link Continuation} how to stop the operation, and how to release its value. */
public class ContinuedCallback<T extends @Nullable Object> extends Callback<T> implements Continuation<T> {
    private final String subject;

    /** Values to discard that came before {@code start} had had the chance to say how. */
    private @Nullable List<T> early;

    private @Nullable Runnable stop;
    private @Nullable Consumer<? super T> discarder;

    boolean continuesTrace;

    /** Whether a failure of its stage that comes after a cancel is reported. */
    boolean reportsLateFailure;

    /** The release is for values that it drops, unless {@code start} names another. */
    public ContinuedCallback(
            Fiber awaiter, boolean isForFramework, String subject, @Nullable Consumer<? super T> discarder) {
        super(awaiter, isForFramework);
        this.subject = subject;
        this.discarder = discarder;
    }

    /** Returns what the awaiter must await at once. */
    public final Coroutine<T> start(Consumer<? super ContinuedCallback<T>> start) {
        try {
            start.accept(this);
        } catch (Throwable thrown) {
            discardEarly();
            startFailed(thrown);
            throw thrown;
        }
        discardEarly();
        return started();
    }

    private void discardEarly() {
        if (early != null) {
            early.forEach(this::discardNow);
            early = null;
        }
    }

    @Override
    public final boolean resume(T value) {
        if (endWith(value)) {
            return true;
        }
        if (isStarting()) {
            early = early == null ? new ArrayList<>() : early;
            early.add(value);
        } else {
            discardLate(value);
        }
        return false;
    }

    @Override
    public final boolean fail(Throwable failure) {
        return endWithFailure(failure);
    }

    @Override
    public final void onCancel(Runnable action) {
        checkStarting("onCancel");
        Runnable earlier = stop;
        requireNonNull(action, "stop");
        stop = earlier == null
                ? action
                : () -> {
                    scheduler().runGuarded(earlier, "onCancel");
                    action.run();
                };
    }

    @Override
    public final void onDiscard(Consumer<? super T> action) {
        checkStarting("onDiscard");
        discarder = requireNonNull(action, "release");
    }

    private void checkStarting(String method) {
        if (!isStarting()) {
            throw new IllegalStateException(method + "() was called too late to be sure of its effect. Call it inside"
                    + " the lambda that you passed to suspend().");
        }
    }

    /** What takes back its value. */
    final @Nullable Consumer<? super T> discarder() {
        return discarder;
    }

    @Override
    protected final void stop() {
        Runnable action = stop;
        stop = null;
        if (action != null) {
            action.run();
        }
    }

    @Override
    protected final void discard(T value) {
        if (discarder != null) {
            discarder.accept(value);
        }
    }

    @Override
    final boolean continuesTrace() {
        return continuesTrace;
    }

    @Override
    final String subject() {
        return subject;
    }
}
