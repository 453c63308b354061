package dev.fermata.adapter;

import static java.util.Objects.requireNonNull;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.Task;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.loop.Placement;
import dev.fermata.internal.loop.RemoteTask;
import dev.fermata.internal.primitive.Tasks;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A task that code outside Fermata starts and cancels, such as the one behind a subscription. All methods are safe from any
 * thread. Its loop and its context are picked as it is made, by its {@link Origin}.
 *
 * @param <T> the type of the task's value
 */
public final class Launch<T extends @Nullable Object> {
    private final RemoteTask<T> remote;

    /** Makes one for the {@linkplain Origin#caller caller}. */
    public Launch(Consumer<? super Outcome<T>> ended) {
        this(Origin.caller(), ended);
    }

    /**
     * Makes one that has not started.
     *
     * @param ended is called once after {@link #start}, when the task has cleaned up: on the loop, outside any task. If the
     *     task was cancelled or its loop has ended, the failure is a {@code CancellationException}. A task can still return a
     *     value after {@link #cancel}, which this must then release; if it fails instead, that goes to the loop's exception
     *     handler.
     */
    public Launch(Origin origin, Consumer<? super Outcome<T>> ended) {
        remote = new Launched<>(origin.place(), requireNonNull(ended, "ended"));
        remote.watchCleanup(origin.cleanupWatcher);
    }

    /**
     * Starts the task, which calls the body and awaits its coroutine. On an event loop, and outside a task, it runs up to its
     * first suspension before this returns.
     *
     * @throws IllegalStateException if this has been called before
     */
    public void start(Callable<? extends Coroutine<T>> body) {
        remote.start(requireNonNull(body, "body"), null);
    }

    /**
     * As {@link #start(Callable)}, for a task whose outcome goes to a future. Stack traces and dumps then go on from the task
     * into the one that awaits the future with {@link Adapters#listen}.
     */
    public void start(Object future, Coroutine<T> body) {
        requireNonNull(body, "body");
        remote.start(() -> body, requireNonNull(future, "future"));
    }

    /**
     * Cancels the task. If it has yet to start, the body is never called. Once this has returned, the body gets no further
     * value and subscribes to nothing more, but for its cleanup. Only the first call counts, so that a repeat doesn't
     * interrupt that.
     */
    public void cancel() {
        remote.cancel();
    }

    private static final class Launched<T extends @Nullable Object> extends RemoteTask<T> {
        private final Consumer<? super Outcome<T>> ended;

        Launched(Placement placement, Consumer<? super Outcome<T>> ended) {
            super(placement);
            this.ended = ended;
        }

        @Override
        protected void ended(Task<T> done) {
            Throwable failure = Completions.failure(done);
            if (Completions.isCancelled(done)) {
                abandoned(failure);
            } else if (failure != null && isCancelled()) {
                Completions.report(done, done + " failed after it was cancelled");
                abandoned(new CancelledError());
            } else {
                ended.accept(Tasks.<T>outcomeOf(done));
            }
        }

        @Override
        protected void abandoned(@Nullable Throwable reason) {
            ended.accept(new Outcome.Failure<T>(cancellation(reason)));
        }
    }
}
