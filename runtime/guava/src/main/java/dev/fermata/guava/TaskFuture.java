package dev.fermata.guava;

import com.google.common.util.concurrent.AbstractFuture;
import com.google.common.util.concurrent.ListenableFuture;
import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.adapter.Adapters;
import dev.fermata.adapter.Launch;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The future of a task. Guava's callbacks and operators all get its outcome through {@code get}. */
final class TaskFuture<T extends @Nullable Object> extends AbstractFuture<T> {
    private final Launch<T> launch = new Launch<>(this::ended);
    private volatile boolean isFailureSeen;

    /** A future of the loop's own with the same failure, which the loop reports unless somebody looks at it. */
    private volatile @Nullable CompletableFuture<?> unseen;

    private TaskFuture() {}

    static <T extends @Nullable Object> ListenableFuture<T> start(Coroutine<T> body) {
        TaskFuture<T> future = new TaskFuture<>();
        future.launch.start(future, body);
        return future;
    }

    private void ended(Outcome<T> outcome) {
        if (outcome instanceof Outcome.Success<T> success) {
            set(success.value());
        } else if (outcome instanceof Outcome.Failure<T> failure) {
            fail(failure.exception());
        }
    }

    private void fail(Throwable failure) {
        if (failure instanceof CancellationException) {
            cancel(false);
            return;
        }
        setException(failure);
        if (!isFailureSeen) {
            unseen = Asyncio.getEventLoop().submit(failUnlessSeen(failure));
            if (isFailureSeen) {
                noteSeen();
            }
        }
    }

    /** Unlike {@code failed}, this runs even if the loop ends first. */
    private Coroutine<Boolean> failUnlessSeen(Throwable failure) {
        return Adapters.listen(failure, waiter -> {
            var unused = isFailureSeen ? waiter.resume(true) : waiter.fail(failure);
        });
    }

    @Override
    protected void afterDone() {
        if (isCancelled()) {
            launch.cancel();
        }
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        checkMayBlock();
        try {
            return super.get();
        } catch (ExecutionException failure) {
            noteSeen();
            throw failure;
        }
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        checkMayBlock();
        try {
            return super.get(timeout, unit);
        } catch (ExecutionException failure) {
            noteSeen();
            throw failure;
        }
    }

    private void noteSeen() {
        isFailureSeen = true;
        CompletableFuture<?> standIn = unseen;
        if (standIn != null) {
            unseen = null;
            var unused = standIn.exceptionally(seen -> null);
        }
    }

    private void checkMayBlock() {
        if (!isDone() && Adapters.isLoopThread()) {
            throw new IllegalStateException(
                    "get() would block " + Thread.currentThread().getName()
                            + ", which runs a Fermata loop, and could deadlock. Use await(future) in async code, or"
                            + " Futures.transform in a callback.");
        }
    }
}
