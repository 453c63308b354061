package dev.fermata.internal.library;

import static java.util.Objects.requireNonNull;

import dev.fermata.Continuation;
import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Scheduler;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Waits for a callback of the user's. */
public final class Suspend<T extends @Nullable Object> extends Operation<T> {
    private @Nullable Consumer<Continuation<T>> start;
    private @Nullable Callback<T> callback;

    private final String description;

    public static <T extends @Nullable Object> Coroutine<T> of(Consumer<Continuation<T>> start) {
        return new Suspend<>("a callback", start);
    }

    /** The description is what a dump says that the task waits for. */
    public Suspend(String description, Consumer<Continuation<T>> start) {
        this.description = description;
        this.start = requireNonNull(start, "start");
    }

    @Override
    protected Coroutine<T> run() {
        Consumer<Continuation<T>> once = requireNonNull(start);
        start = null;
        callback = new Callback<>(Scheduler.of(Fibers.current()), description, isMarked() ? this : null);
        return callback.run(once, false);
    }

    /** Nothing has begun, so there is nothing to stop. */
    @Override
    protected Coroutine<T> runCancelled() {
        start = null;
        return Finished.withFailure(Failures.cancellation());
    }

    @Override
    protected void release(@Nullable Object value) {
        Tasks.discard(requireNonNull(callback).source(), value);
    }
}
