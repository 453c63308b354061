package dev.fermata.vertx;

import dev.fermata.Continuation;
import dev.fermata.Task;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Passes a future's outcome to one waiter. Vert.x has no public way to remove a listener, so one whose waiter was cancelled
 * serves the next waiter, and a long-lived future has no more of them than it had waiters at once.
 */
final class FutureListener<T extends @Nullable Object> implements Handler<AsyncResult<T>> {
    /** A stack of unused listeners for each future. Waits start and are cancelled on the loop's thread, so it needs no lock. */
    private static final ThreadLocal<Map<Future<?>, FutureListener<?>>> UNUSED =
            ThreadLocal.withInitial(WeakHashMap::new);

    private volatile @Nullable Waiter<T> waiter;
    private @Nullable FutureListener<?> nextUnused;

    private FutureListener() {}

    /** The task is the one that asked for the wait, which a child of it may carry out, as in {@code gather}. */
    static <T extends @Nullable Object> void listen(
            Future<T> future, Continuation<T> continuation, @Nullable Task<?> task) {
        continuation.onDiscard(value -> Arrivals.discard(future, value));
        Waiter<T> waiter = new Waiter<>(continuation, task);
        // A listener would go through the future's context even now.
        if (endIfComplete(future, waiter)) {
            return;
        }
        BodyHold.checkForRunningTask();
        FutureListener<T> unused = takeUnused(future);
        FutureListener<T> listener = unused == null ? new FutureListener<>() : unused;
        listener.waiter = waiter;
        continuation.onCancel(() -> listener.retire(future));
        Exchange exchange = Exchange.find(future);
        if (exchange != null) {
            exchange.awaitBegan(future, unused == null);
            continuation.onCancel(() -> exchange.awaitCancelled(future, task));
        }
        if (unused == null) {
            future.onComplete(listener);
        } else {
            // The listener may have been called just before it had this waiter.
            endIfComplete(future, waiter);
        }
    }

    private static <T extends @Nullable Object> boolean endIfComplete(Future<T> future, Waiter<T> waiter) {
        boolean complete = future.isComplete();
        if (complete && future.failed()) {
            waiter.continuation.fail(future.cause());
        } else if (complete) {
            waiter.resume(future, future.result());
        }
        return complete;
    }

    @SuppressWarnings("unchecked") // It is filed under the future that it listens to.
    private static <T extends @Nullable Object> @Nullable FutureListener<T> takeUnused(Future<T> future) {
        Map<Future<?>, FutureListener<?>> unused = UNUSED.get();
        FutureListener<?> top = unused.isEmpty() ? null : unused.remove(future);
        if (top != null && top.nextUnused != null) {
            unused.put(future, top.nextUnused);
            top.nextUnused = null;
        }
        return (FutureListener<T>) top;
    }

    private void retire(Future<T> future) {
        waiter = null;
        nextUnused = UNUSED.get().put(future, this);
    }

    @Override
    public void handle(AsyncResult<T> outcome) {
        Waiter<T> waiting = waiter;
        // A future passes itself as its outcome. A field for it would keep it in the map of the unused.
        if (outcome.failed()) {
            if (waiting != null) {
                Failures.pass(outcome.cause(), waiting.continuation::fail);
            }
        } else if (waiting == null) {
            Arrivals.cameLate(outcome, outcome.result());
        } else {
            waiting.resume(outcome, outcome.result());
        }
    }

    private record Waiter<T extends @Nullable Object>(
            Continuation<T> continuation, @Nullable Task<?> task) {
        void resume(Object future, T value) {
            T claimed = Arrivals.claim(future, value);
            KeptRequest.noteOwner(claimed, task);
            continuation.resume(claimed);
        }
    }
}
