package dev.fermata.internal.library;

import static dev.fermata.Asyncio.await;
import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncCloseable;
import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.engine.Waiter;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Waits for one of the JDK's futures, which any thread may complete. */
public final class Stage<T extends @Nullable Object> extends Operation<T> {
    private @Nullable CompletionStage<T> stage;
    private final boolean cancelsStage;

    private Stage(CompletionStage<T> stage, boolean cancelsStage) {
        this.stage = requireNonNull(stage, "Can't await null");
        this.cancelsStage = cancelsStage;
    }

    /** A cancel of the waiter cancels the stage. */
    public static <T extends @Nullable Object> Coroutine<T> cancelling(CompletionStage<T> stage) {
        return new Stage<>(stage, true);
    }

    /** The stage runs on after a cancel, and a value that nobody receives goes to the user's code. */
    public static <T extends @Nullable Object> Coroutine<T> discarding(
            CompletionStage<T> stage, Consumer<? super T> onDiscard) {
        return new Stage<>(stage, false).releasedBy(onDiscard);
    }

    /** For the resource of a {@code try}: a cancel cancels the stage, and closes a value that comes all the same. */
    @Async
    @SuppressWarnings("swallowed-cancellation") // The first cancel is thrown.
    public static <T extends @Nullable Object> Coroutine<T> resource(CompletionStage<T> stage) {
        List<AsyncCloseable> overtaken = new ArrayList<>(0);
        AtomicBoolean left = new AtomicBoolean();
        try {
            return new Stage<>(stage, true).releasedBy(value -> {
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

    private Coroutine<T> releasedBy(Consumer<? super T> onDiscard) {
        discardWith(Unchecked.cast(requireNonNull(onDiscard, "onDiscard")));
        return this;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The callback can't fail.
    protected Coroutine<T> run() {
        CompletionStage<T> awaited = stage;
        if (awaited == null) {
            throw new IllegalStateException("This coroutine was passed to a gather or race that failed to start, so its"
                    + " value has gone to onDiscard. Ask for a new one.");
        }
        stage = null;
        Scheduler scheduler = Scheduler.of(Fibers.current());
        boolean handedOn = awaited instanceof LoopFuture<?> own && !own.isObserved();
        return Suspend.stage(awaited, callback -> {
            callback.continuesTrace = handedOn;
            if (cancelsStage) {
                callback.onCancel(() -> cancel(awaited));
            }
            if (isMarked()) {
                callback.onDiscard(this::discard);
            }
            awaited.whenComplete((value, thrown) -> complete(callback, value, thrown, scheduler));
        });
    }

    private void complete(ContinuedCallback<T> callback, T value, @Nullable Throwable thrown, Scheduler scheduler) {
        if (thrown == null) {
            callback.resume(value);
            return;
        }
        Throwable cause = thrown instanceof CompletionException ? Failures.causeOf(thrown) : null;
        Throwable failure = cause != null ? cause : thrown;
        // A stage that we have cancelled may fail for that very reason.
        if (!callback.fail(failure) && !cancelsStage) {
            scheduler.runOnLoop(() -> callback.reportUnseen(failure));
        }
    }

    private static void cancel(CompletionStage<?> stage) {
        try {
            (stage instanceof Future<?> future ? future : stage.toCompletableFuture()).cancel(true);
        } catch (UnsupportedOperationException readOnly) {
            // Such a stage goes on without its waiter.
        }
    }

    /** It will never be awaited, since it was passed along with a misuse. Its value must still be released. */
    void giveUp() {
        if (stage != null && isMarked()) {
            Tasks.start(Scheduler.of(Fibers.current()), new Stage<>(stage, cancelsStage).releasedBy(this::discard))
                    .cancel();
            stage = null;
        }
    }

    /**
     * Starts it as a task for a shield. A callback can't be taken off a stage, so all the shields of one stage share a task,
     * and those that are left add nothing to a stage that lives long.
     */
    Completion startShared(int position) {
        CompletionStage<T> awaited = stage;
        if (awaited == null || isMarked()) {
            return Tasks.startChildren(List.of(this), position).get(0);
        }
        var shared = LoopHost.of(Scheduler.of(Fibers.current())).shieldedStages;
        Completion task = shared.get(awaited);
        if (task != null) {
            Fibers.claim(this, position);
            stage = null;
            return task;
        }
        task = Tasks.startChildren(List.of(this), position).get(0);
        shared.put(awaited, task);
        Completions.listen(task, new Waiter() {
            @Override
            protected void woken() {
                shared.remove(awaited);
            }
        });
        return task;
    }
}
