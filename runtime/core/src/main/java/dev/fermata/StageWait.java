package dev.fermata;

import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Frame;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Waiter;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Waits for one of the JDK's futures, which any thread may complete. */
final class StageWait<T extends @Nullable Object> extends Coroutine<T> {
    private final CompletionStage<T> stage;
    private @Nullable Object value;
    private @Nullable Throwable failure;

    /** Publishes the value and the failure. */
    private volatile boolean complete;

    private boolean cancelledBeforeStart;

    StageWait(CompletionStage<T> stage) {
        this.stage = stage;
    }

    @Override
    protected @Nullable Object step(Fiber fiber) throws Throwable {
        Scheduler scheduler = Scheduler.of(fiber);
        if (state == 0) {
            Waiter waiter = listen(scheduler);
            if (cancelledBeforeStart) {
                throw passOn(scheduler.newCancellation(), fiber);
            }
            if (!complete) {
                scheduler.stagesAwaited++;
                suspendOn(waiter);
                return null;
            }
        } else {
            scheduler.stagesAwaited--;
            try {
                takeOutcome();
            } catch (CancelledError cancel) {
                throw passOn(cancel, fiber);
            }
        }
        if (failure != null) {
            throw failure;
        }
        return value;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback can't fail.
    private Waiter listen(Scheduler scheduler) {
        Waiter waiter = new Waiter();
        stage.whenComplete((result, thrown) -> {
            value = result;
            failure = thrown instanceof CompletionException && thrown.getCause() != null ? thrown.getCause() : thrown;
            complete = true;
            scheduler.runOnLoop(waiter::wake);
        });
        return waiter;
    }

    private Throwable passOn(Throwable cancel, Fiber fiber) {
        if (complete && failure != null && !(failure instanceof CancellationException)) {
            Scheduler.of(fiber).host().report("A future failed, and its waiter was cancelled", failure, fiber);
        }
        try {
            (stage instanceof Future<?> future ? future : stage.toCompletableFuture()).cancel(true);
        } catch (UnsupportedOperationException readOnly) {
            // Such a stage goes on without its waiter.
        } catch (RuntimeException refusal) {
            cancel.addSuppressed(refusal);
        }
        return cancel;
    }

    @Override
    protected Frame cleanupIfNeverStarted() {
        cancelledBeforeStart = true;
        return this;
    }
}
