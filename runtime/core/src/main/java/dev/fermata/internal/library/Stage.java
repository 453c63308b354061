package dev.fermata.internal.library;

import static dev.fermata.Asyncio.await;
import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncCloseable;
import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Unchecked;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Waits for one of the JDK's futures, which any thread may complete. */
public final class Stage<T extends @Nullable Object> extends Operation<T> implements FutureWait {
    private @Nullable CompletionStage<T> stage;
    private boolean isOwned;
    private boolean isShielded;

    public Stage(CompletionStage<T> stage) {
        this.stage = requireNonNull(stage, "Can't await null");
    }

    @Override
    public void own() {
        isOwned = true;
    }

    /** Has a cancel leave the stage alone, and a failure after that be reported. */
    Stage<T> shielded() {
        isOwned = false;
        isShielded = true;
        return this;
    }

    /** For the resource of a {@code try}: closes a value that comes after a cancel. */
    @Async
    @SuppressWarnings("swallowed-cancellation") // The first cancel is thrown.
    public static <T extends @Nullable Object> Coroutine<T> resource(Stage<T> stage) {
        List<AsyncCloseable> overtaken = new ArrayList<>(0);
        AtomicBoolean left = new AtomicBoolean();
        try {
            return stage.releasedBy(value -> {
                if (!(value instanceof AsyncCloseable closeable)) {
                    close(value);
                } else if (left.get()) {
                    Tasks.start(Tasks.running("closeAsync"), closeable.closeAsync(null));
                } else {
                    overtaken.add(closeable);
                }
            });
        } catch (CancelledError cancel) {
            left.set(true);
            for (AsyncCloseable closeable : overtaken) {
                try {
                    await(closeable.closeAsync(cancel));
                } catch (Throwable failure) {
                    Failures.keeping(cancel, failure);
                }
            }
            throw cancel;
        }
    }

    private static void close(@Nullable Object resource) {
        try {
            if (resource != null) {
                ((AutoCloseable) resource).close();
            }
        } catch (Exception failure) {
            throw Unchecked.rethrow(failure);
        }
    }

    /** A value that nobody receives goes to the user's code. */
    public Coroutine<T> releasedBy(Consumer<? super T> onDiscard) {
        discardWith(Unchecked.cast(requireNonNull(onDiscard, "onDiscard")));
        return this;
    }

    @Override
    protected Coroutine<T> run() {
        CompletionStage<T> awaited = stage;
        if (awaited == null) {
            throw new IllegalStateException("This coroutine was passed to a gather or race that failed to start, so its"
                    + " value has gone to onDiscard. Ask for a new one.");
        }
        stage = null;
        boolean handedOn = awaited instanceof LoopFuture<?> own && !own.isObserved();
        return Suspend.stage(awaited, callback -> {
            callback.continuesTrace = handedOn;
            // A stage that we have cancelled may fail for that very reason.
            callback.reportsLateFailure = isShielded || (isMarked() && !isOwned);
            if (isMarked()) {
                callback.onDiscard(this::discard);
            }
            StageWatch<T> watch = StageWatch.join(awaited, callback);
            callback.onCancel(() -> {
                if (watch.leave(callback, isShielded || isMarked()) && isOwned) {
                    cancelUnlessNeeded(awaited);
                }
            });
        });
    }

    private static void cancelUnlessNeeded(CompletionStage<?> stage) {
        try {
            if (stage instanceof CompletableFuture<?> future && future.getNumberOfDependents() > 1) {
                return;
            }
            (stage instanceof Future<?> future ? future : stage.toCompletableFuture()).cancel(true);
        } catch (UnsupportedOperationException readOnly) {
            // Such a stage goes on without its waiter.
        }
    }

    /** It will never be awaited, since it was passed along with a misuse. Its value must still be released. */
    void giveUp() {
        if (stage != null && isMarked()) {
            Tasks.start(Scheduler.of(Fibers.current()), new Stage<>(stage).releasedBy(this::discard))
                    .cancel();
            stage = null;
        }
    }
}
