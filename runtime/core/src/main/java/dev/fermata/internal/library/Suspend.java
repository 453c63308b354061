package dev.fermata.internal.library;

import static java.util.Objects.requireNonNull;

import dev.fermata.Continuation;
import dev.fermata.Coroutine;
import dev.fermata.adapter.Parent;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Frame;
import dev.fermata.internal.engine.Unchecked;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Starts something outside the loop, and waits for its callback. */
public abstract class Suspend<T extends @Nullable Object> extends Operation<T> {
    /** Whether the work is under way already. A cancel must then reach it, and its value must be seen to. */
    private final boolean isUnderWay;

    private @Nullable Consumer<? super T> release;

    Suspend(boolean isUnderWay) {
        this.isUnderWay = isUnderWay;
    }

    abstract Callback<T> newCallback(Fiber awaiter, @Nullable Consumer<? super T> release);

    /** Called once. It must drop what it was given, since a finished coroutine keeps nothing. */
    abstract void start(Callback<T> callback);

    /** See {@link dev.fermata.Asyncio#suspend}. */
    public static <T extends @Nullable Object> Coroutine<T> of(Consumer<Continuation<T>> start) {
        return of("a callback", start);
    }

    /** The description is what a dump says that the task waits for. */
    public static <T extends @Nullable Object> Coroutine<T> of(String description, Consumer<Continuation<T>> start) {
        return new Plain<>(false, description, start);
    }

    /** See {@link dev.fermata.adapter.Adapters#subscribe}. */
    public static <T extends @Nullable Object> Coroutine<T> subscription(
            String description, BiConsumer<Continuation<T>, Parent> start) {
        return new OfFramework<>(description, null, start);
    }

    /** See {@link dev.fermata.adapter.Adapters#listen}. */
    public static <T extends @Nullable Object> Suspend<T> future(
            String description, Object future, Consumer<Continuation<T>> start) {
        return new OfFramework<>(description, future, (waiting, parent) -> start.accept(waiting));
    }

    /** For a stage that no task of ours completes. */
    static <T extends @Nullable Object> Suspend<T> stage(String description, Consumer<Continuation<T>> start) {
        return new Plain<>(true, description, start);
    }

    @SuppressWarnings("NullAway") // Null is the only Void.
    static Coroutine<Void> cleanupOf(Family family) {
        return new Suspend<Void>(true) {
            @Override
            Callback<Void> newCallback(Fiber awaiter, @Nullable Consumer<? super Void> release) {
                return new FamilyCallback<>(awaiter, family, false, "the cleanup of a stream", null);
            }

            @Override
            void start(Callback<Void> callback) {
                callback.resume(null);
            }
        };
    }

    @Override
    protected final boolean suspends(Frame caller) {
        Fiber awaiter = Fibers.current();
        if (!isUnderWay && Fibers.isCancelDue(awaiter)) {
            return true;
        }
        Callback<T> callback = newCallback(awaiter, isMarked() ? this::discard : null);
        try {
            start(callback);
        } catch (Throwable thrown) {
            callback.startFailed(thrown);
            throw thrown;
        }
        callback.started();
        release = callback.release();
        if (!callback.isOver() || Fibers.isCancelDue(awaiter)) {
            return parks(caller, callback.park());
        }
        return callback.hasFailed()
                ? continuesIn(caller, callback.rethrow(), depth)
                : gives(caller, callback.outcome());
    }

    @Override
    protected final Coroutine<T> run() {
        return new Coroutine<>() {
            @Override
            protected boolean suspends(Frame caller) {
                return Suspend.this.suspends(caller);
            }
        };
    }

    /** If nothing has begun, there is nothing to stop. */
    @Override
    protected final Coroutine<T> runCancelled() {
        return isUnderWay ? run() : Finished.withFailure(Failures.cancellation());
    }

    @Override
    protected final void release(@Nullable Object value) {
        if (release != null) {
            release.accept(Unchecked.<T>cast(value));
        }
    }

    private static final class Plain<T extends @Nullable Object> extends Suspend<T> {
        private final String description;
        private @Nullable Consumer<Continuation<T>> start;

        Plain(boolean isUnderWay, String description, Consumer<Continuation<T>> start) {
            super(isUnderWay);
            this.description = description;
            this.start = requireNonNull(start, "start");
        }

        @Override
        Callback<T> newCallback(Fiber awaiter, @Nullable Consumer<? super T> release) {
            return new Callback<>(awaiter, description, release);
        }

        @Override
        void start(Callback<T> callback) {
            Consumer<Continuation<T>> once = requireNonNull(start);
            start = null;
            once.accept(callback);
        }
    }

    private static final class OfFramework<T extends @Nullable Object> extends Suspend<T> {
        private final String description;
        private @Nullable Object future;
        private @Nullable BiConsumer<Continuation<T>, Parent> start;

        OfFramework(String description, @Nullable Object future, BiConsumer<Continuation<T>, Parent> start) {
            super(future != null);
            this.description = description;
            this.future = future;
            this.start = start;
        }

        @Override
        Callback<T> newCallback(Fiber awaiter, @Nullable Consumer<? super T> release) {
            return new FamilyCallback<>(awaiter, new Family(awaiter), true, description, release);
        }

        @Override
        void start(Callback<T> callback) {
            Family family = ((FamilyCallback<T>) callback).family;
            BiConsumer<Continuation<T>, Parent> once = requireNonNull(start);
            Errand<?> behind = future == null ? null : family.host.errands.get(future);
            start = null;
            future = null;
            if (behind != null) {
                behind.adoptInto(family);
            }
            once.accept(callback, family);
        }
    }
}
