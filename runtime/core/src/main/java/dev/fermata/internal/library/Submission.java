package dev.fermata.internal.library;

import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Inbox;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The future of a task: the task's outcome goes to the future, and the future's cancel to the task. */
public final class Submission<T extends @Nullable Object> extends LoopFuture<T> {
    /** How long a failed future may go unobserved before the debug mode reports it. */
    private static final long GRACE_MILLIS = 250;

    private final LoopHost host;

    /** Null before it starts and after it has ended. Only the loop's thread uses it. */
    private @Nullable Task<T> task;

    private Submission(LoopHost host) {
        super(host.scheduler, null);
        this.host = host;
    }

    /**
     * Makes a task of a coroutine that has been claimed, from any thread. Returns null if the loop takes no more.
     *
     * @param atOnce whether a host's own call runs the task up to its first suspension
     */
    public static <T extends @Nullable Object> @Nullable CompletableFuture<T> start(
            LoopHost host, Coroutine<T> claimed, boolean atOnce) {
        Submission<T> future = new Submission<>(host);
        Runnable start = () -> future.startTask(claimed);
        return host.scheduler.runIfOnThread(start, atOnce) || host.scheduler.inbox.post(Inbox.TASK, start)
                ? future
                : null;
    }

    private void startTask(Coroutine<T> claimed) {
        try {
            host.unfinished.add(this);
            task = Access.get().newTask(scheduler, claimed);
            Completions.markDelivered(task);
            Completions.whenDone(task, this::deliver);
        } catch (VirtualMachineError exhausted) {
            super.completeExceptionally(exhausted);
            throw exhausted;
        }
        if (isCancelled()) {
            task.cancel();
        } else if (scheduler.hasEnded()) {
            abandon(null);
        }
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
            scheduler.runOnLoop(() -> {
                if (task != null) {
                    task.cancel();
                }
            });
        }
    }

    private void deliver() {
        Task<T> ended = requireNonNull(task);
        task = null;
        host.unfinished.remove(this);
        Throwable failure = Completions.failure(ended);
        // Not every dependent stage comes from newIncompleteFuture: those of allOf don't.
        boolean watched = host.debug && getNumberOfDependents() > 0;
        if (failure == null) {
            complete(ended.resultNow());
        } else if (ended.isCancelled()) {
            super.cancel(false);
        } else if (!super.completeExceptionally(failure)) {
            Completions.report(ended, ended + " failed after its future was cancelled or completed");
        } else if (host.debug && !watched && !isObserved()) {
            reportIfNobodyLooks(ended);
        }
    }

    private void reportIfNobodyLooks(Task<T> failed) {
        Runnable check = () -> {
            scheduler.loose.forget(failed);
            if (!isObserved()) {
                Completions.report(failed, failed + " failed, and nobody has looked at its CompletableFuture");
            }
        };
        scheduler.loose.watch(failed, subject -> check.run());
        delayedExecutor(GRACE_MILLIS, TimeUnit.MILLISECONDS, Runnable::run).execute(() -> scheduler.runOnLoop(check));
    }

    /** The loop has ended without delivering it, for this reason or because its cleanup was given up. */
    void abandon(@Nullable Throwable reason) {
        if (task != null && task.isDone()) {
            deliver();
        } else if (reason != null) {
            super.completeExceptionally(reason);
        } else {
            super.cancel(false);
        }
    }
}
