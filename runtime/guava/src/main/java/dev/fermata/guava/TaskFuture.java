package dev.fermata.guava;

import com.google.common.util.concurrent.AbstractFuture;
import com.google.common.util.concurrent.ListenableFuture;
import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.adapter.Adapters;
import dev.fermata.adapter.Launch;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The future of a task. Guava's callbacks and operators all get its outcome through {@code get}. */
final class TaskFuture<T extends @Nullable Object> extends AbstractFuture<T> {
    private final Launch<T> launch = new Launch<>(this::ended);
    private final AtomicBoolean isFailureSeen = new AtomicBoolean();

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
        Adapters.reportUnlessSeen(this, failure, isFailureSeen::get);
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
            isFailureSeen.set(true);
            throw failure;
        }
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        checkMayBlock();
        try {
            return super.get(timeout, unit);
        } catch (ExecutionException failure) {
            isFailureSeen.set(true);
            throw failure;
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
