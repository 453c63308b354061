package dev.fermata.adapter;

import static java.util.Objects.requireNonNull;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.library.Errand;
import dev.fermata.internal.library.Finished;
import dev.fermata.internal.library.Placement;
import dev.fermata.internal.library.Tasks;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A task that code outside Fermata starts and cancels, such as the one behind a subscription. All methods are safe from any
 * thread.
 *
 * <p>Its loop is picked as it is made: that of the calling task, or else one on the calling thread if a {@link HostFinder}
 * knows that as an event loop, or else one of the shared loops, of which there is one for each core. The task starts with the
 * {@link dev.fermata.TaskLocal}s and carried values that the caller has at that moment.
 *
 * @param <T> the type of the task's value
 */
public final class Launch<T extends @Nullable Object> {
    private final AtomicBoolean started = new AtomicBoolean();
    private final AtomicBoolean cancelled = new AtomicBoolean();
    private final Consumer<? super Outcome<T>> ended;
    private final Errand<T> errand;

    /**
     * Makes one that has not started.
     *
     * @param ended is called once after {@link #start}, when the task has cleaned up: on the loop, outside any task. If the
     *     task was cancelled or its loop has ended, the failure is a {@link CancellationException}. A task can still return a
     *     value after {@link #cancel}, which this must then release; if it fails instead, that goes to the loop's exception
     *     handler.
     */
    public Launch(Consumer<? super Outcome<T>> ended) {
        this.ended = requireNonNull(ended, "ended");
        errand = new Errand<>(Placement.pick()) {
            @Override
            protected void ended(Task<T> done) {
                deliver(done);
            }

            @Override
            protected void abandoned(@Nullable Throwable reason) {
                cancelledBy(reason);
            }
        };
    }

    /**
     * Starts the task, which calls the body and awaits its coroutine. On an event loop, and outside a task, it runs up to its
     * first suspension before this returns.
     *
     * @throws IllegalStateException if this has been called before
     */
    public void start(Callable<? extends Coroutine<T>> body) {
        requireNonNull(body, "body");
        if (started.getAndSet(true)) {
            throw new IllegalStateException("A Launch starts only once. Make a new one for each task.");
        }
        Coroutine<T> root = run(body);
        Fibers.claim(root, 1);
        if (!errand.start(root, true)) {
            cancelledBy(null);
        }
    }

    /** Cancels the task. If it has yet to start, the body is never called. Only the first call counts, so that a repeat doesn't interrupt the cleanup. */
    public void cancel() {
        if (!cancelled.getAndSet(true)) {
            errand.cancel();
        }
    }

    @Async
    private Coroutine<T> run(Callable<? extends Coroutine<T>> body) {
        return Finished.orCoroutineOf(body);
    }

    private void deliver(Task<T> done) {
        Throwable failure = Completions.failure(done);
        if (done.isCancelled()) {
            cancelledBy(failure);
        } else if (failure != null && errand.isCancelled()) {
            Completions.report(done, done + " failed after it was cancelled");
            cancelledBy(new CancelledError());
        } else {
            ended.accept(Tasks.<T>outcomeOf(done));
        }
    }

    private void cancelledBy(@Nullable Throwable cause) {
        ended.accept(new Outcome.Failure<T>(Errand.cancellation(cause)));
    }
}
