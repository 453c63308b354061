package dev.fermata.internal.library;

import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Scheduler;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The future of a task: the task's outcome goes to the future, and the future's cancel to the task. */
public final class Submission<T extends @Nullable Object> extends LoopFuture<T> {
    /** How long a failed future may go unobserved before the debug mode reports it. */
    private static final long GRACE_MILLIS = 250;

    private final Errand<T> errand;

    private Submission(Placement placement) {
        super(List.of(placement.host().scheduler), null);
        errand = new Errand<>(placement) {
            @Override
            protected void ended(Task<T> done) {
                deliver(done);
            }

            @Override
            protected void abandoned(@Nullable Throwable reason) {
                abandon(reason);
            }
        };
    }

    /** As {@link Errand#start}, but returns null if the loop takes no more. */
    public static <T extends @Nullable Object> @Nullable CompletableFuture<T> start(
            Placement placement, Coroutine<T> claimed, boolean atOnce) {
        Submission<T> future = new Submission<>(placement);
        return future.errand.start(claimed, future, atOnce) ? future : null;
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        boolean cancelled = super.cancel(mayInterruptIfRunning);
        passOnCancel();
        return cancelled;
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
        boolean completed = super.completeExceptionally(failure);
        passOnCancel();
        return completed;
    }

    private void passOnCancel() {
        if (isCancelled()) {
            errand.cancel();
        }
    }

    private void deliver(Task<T> ended) {
        Throwable failure = Completions.failure(ended);
        boolean debug = errand.host().debug;
        // Not every dependent stage comes from newIncompleteFuture: those of allOf don't.
        boolean watched = debug && getNumberOfDependents() > 0;
        if (failure == null) {
            complete(ended.resultNow());
        } else if (ended.isCancelled()) {
            super.cancel(false);
        } else if (!super.completeExceptionally(failure)) {
            Completions.report(ended, ended + " failed after its future was cancelled or completed");
        } else if (debug && !watched && !isObserved()) {
            reportIfNobodyLooks(ended);
        }
    }

    private void reportIfNobodyLooks(Task<T> failed) {
        Scheduler scheduler = Scheduler.of(failed);
        Runnable check = () -> {
            scheduler.loose.forget(failed);
            if (!isObserved()) {
                Completions.report(failed, failed + " failed, and nobody has looked at its CompletableFuture");
            }
        };
        scheduler.loose.watch(failed, subject -> check.run());
        delayedExecutor(GRACE_MILLIS, TimeUnit.MILLISECONDS, Runnable::run).execute(() -> scheduler.runOnLoop(check));
    }

    private void abandon(@Nullable Throwable reason) {
        if (reason != null) {
            super.completeExceptionally(reason);
        } else {
            super.cancel(false);
        }
    }
}
