package dev.fermata;

import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Scheduler;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Ties a task to a future: the task's outcome goes to the future, and the future's cancel to the task. */
final class Submission<T extends @Nullable Object> {
    final CompletableFuture<T> future = new CompletableFuture<>();
    private final Scheduler scheduler;
    private final Coroutine<T> claimed;

    Submission(Scheduler scheduler, Coroutine<T> claimed) {
        this.scheduler = scheduler;
        this.claimed = claimed;
    }

    /** Called on the loop's thread. */
    @SuppressWarnings("FutureReturnValueIgnored") // The callback can't fail.
    void start() {
        Task<T> task = new Task<>(scheduler, claimed);
        Completions.markDelivered(task);
        task.whenDone(outcome -> deliver(task));
        future.whenComplete((value, failure) -> {
            if (future.isCancelled()) {
                scheduler.runOnLoop(task::cancel);
            }
        });
    }

    private void deliver(Task<T> task) {
        Throwable failure = Completions.failure(task);
        if (failure == null) {
            future.complete(task.resultNow());
        } else if (task.isCancelled()) {
            future.cancel(false);
        } else if (!future.completeExceptionally(failure)) {
            Completions.report(task, task + " failed after its future was cancelled or completed");
        }
    }
}
