package dev.fermata.internal.bridge;

import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.TaskTree;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.loop.LoopFuture;
import dev.fermata.internal.loop.Placement;
import dev.fermata.internal.loop.RemoteTask;
import dev.fermata.internal.loop.SharedLoop;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The future of a task: the task's outcome goes to the future, and any other end of the future cancels the task. */
public final class TaskStage<T extends @Nullable Object> extends LoopFuture<T> {

    private final RemoteTask<T> remote;

    /** Whether the loop will report its failure unless somebody looks. */
    private volatile boolean isWatched;

    /** How many of its dependent stages only stop a timer. */
    private final AtomicInteger timers = new AtomicInteger();

    private TaskStage(Placement placement) {
        super(List.of(placement.core().scheduler), null);
        remote = new RemoteTask<>(placement) {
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

    /** Starts an async method that returns a future: on the caller's loop, or else on the one that all of them share. */
    public static <T extends @Nullable Object> CompletableFuture<T> startForCaller(Coroutine<T> coroutine) {
        Fibers.claim(coroutine, 1);
        Placement placement = Placement.of(null, false, SharedLoop.OF_FUTURES::core);
        CompletableFuture<T> future = start(placement, coroutine, true);
        while (future == null) {
            placement = new Placement(SharedLoop.OF_FUTURES.core(), new TaskTree(), placement.locals(), null);
            future = start(placement, coroutine, false);
        }
        return future;
    }

    /** As {@link RemoteTask#start}, but returns null if the loop takes no more. */
    public static <T extends @Nullable Object> @Nullable CompletableFuture<T> start(
            Placement placement, Coroutine<T> claimed, boolean atOnce) {
        TaskStage<T> future = new TaskStage<>(placement);
        return future.remote.start(claimed, future, atOnce) ? future : null;
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        return passOn(super.cancel(mayInterruptIfRunning));
    }

    @Override
    public boolean complete(@Nullable T value) {
        return passOn(super.complete(Unchecked.<T>cast(value)));
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
        return passOn(super.completeExceptionally(failure));
    }

    @Override
    public CompletableFuture<T> completeAsync(Supplier<? extends T> supplier, Executor executor) {
        var unused = super.completeAsync(supplier, executor).whenComplete((value, failure) -> remote.cancel());
        return this;
    }

    @Override
    public CompletableFuture<T> orTimeout(long timeout, TimeUnit unit) {
        noteTimer();
        return super.orTimeout(timeout, unit);
    }

    @Override
    public CompletableFuture<T> completeOnTimeout(@Nullable T value, long timeout, TimeUnit unit) {
        noteTimer();
        return super.completeOnTimeout(Unchecked.<T>cast(value), timeout, unit);
    }

    /** The JDK attaches a stage for it, which is no look at the outcome. */
    private void noteTimer() {
        if (!isDone()) {
            timers.incrementAndGet();
            looks.decrementAndGet();
        }
    }

    private boolean passOn(boolean hasEnded) {
        if (hasEnded) {
            remote.cancel();
        }
        return hasEnded;
    }

    @Override
    public void look() {
        super.look();
        if (isWatched && isObserved()) {
            isWatched = false;
            Scheduler scheduler = remote.core().scheduler;
            scheduler.runOnLoop(() -> scheduler.loose().forget(this));
        }
    }

    private void deliver(Task<T> ended) {
        Throwable failure = Completions.failure(ended);
        if (failure == null) {
            super.complete(ended.resultNow());
            return;
        }
        // Not every dependent stage comes from newIncompleteFuture: those of allOf don't.
        looks.accumulateAndGet(getNumberOfDependents() - timers.get(), Math::max);
        if (isDone() || !(ended.isCancelled() ? super.cancel(false) : super.completeExceptionally(failure))) {
            Completions.report(ended, ended + " failed after its future was cancelled or completed");
        } else if (!isObserved() && (!ended.isCancelled() || Completions.hasStrayCancel(ended))) {
            reportIfNobodyLooks(ended, looks);
        }
    }

    /** The action must not hold the future, so it is given the count. */
    private void reportIfNobodyLooks(Task<T> failed, AtomicInteger count) {
        isWatched = true;
        Scheduler.of(failed).loose().watch(this, future -> {
            if (count.get() <= 0) {
                Completions.report(failed, failed + " failed, and nobody has looked at its CompletableFuture");
            }
        });
    }

    private void abandon(@Nullable Throwable reason) {
        if (reason != null) {
            super.completeExceptionally(reason);
        } else {
            super.cancel(false);
        }
    }
}
