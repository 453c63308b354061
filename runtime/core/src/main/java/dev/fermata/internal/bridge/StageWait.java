package dev.fermata.internal.bridge;

import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.loop.LoopFuture;
import dev.fermata.internal.primitive.FutureWait;
import dev.fermata.internal.primitive.Operation;
import dev.fermata.internal.primitive.Tasks;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Waits for one of the JDK's futures, which any thread may complete. */
public final class StageWait<T extends @Nullable Object> extends Operation<T> implements FutureWait {
    private @Nullable CompletionStage<T> stage;
    private boolean isOwned;
    private boolean isShielded;

    public StageWait(CompletionStage<T> stage) {
        this.stage = requireNonNull(stage, "Can't await null");
    }

    @Override
    public void own() {
        isOwned = true;
    }

    /** Has a cancel leave the stage alone, and a failure after that be reported. */
    public StageWait<T> shielded() {
        isOwned = false;
        isShielded = true;
        return this;
    }

    /** A value that nobody receives goes to the user's code. */
    public Coroutine<T> discardedBy(Consumer<? super T> onDiscard) {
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
            callback.reportsLateFailure = isShielded || (hasOnDiscard() && !isOwned);
            if (hasOnDiscard()) {
                callback.onDiscard(this::discard);
            }
            StageWatch<T> watch = StageWatch.join(awaited, callback);
            callback.onCancel(() -> {
                if (watch.leave(callback, isShielded || hasOnDiscard()) && isOwned) {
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

    @Override
    protected void giveUp() {
        if (stage != null && hasOnDiscard()) {
            Tasks.start(Scheduler.of(Fibers.current()), new StageWait<>(stage).discardedBy(this::discard))
                    .cancel();
            stage = null;
        }
    }
}
