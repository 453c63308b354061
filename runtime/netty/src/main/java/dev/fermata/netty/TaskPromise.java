package dev.fermata.netty;

import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.adapter.Adapters;
import dev.fermata.adapter.Launch;
import io.netty.util.concurrent.BlockingOperationException;
import io.netty.util.concurrent.DefaultPromise;
import io.netty.util.concurrent.EventExecutor;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.ImmediateEventExecutor;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The future of a task. */
final class TaskPromise<T extends @Nullable Object> extends DefaultPromise<T> {
    private final Launch<T> launch = new Launch<>(this::ended);

    /** That of the caller, if it was on one. */
    private final @Nullable EventExecutor eventLoop;

    private final AtomicBoolean isFailureSeen = new AtomicBoolean();

    private TaskPromise(@Nullable EventExecutor eventLoop) {
        this.eventLoop = eventLoop;
    }

    static <T extends @Nullable Object> Future<T> start(Coroutine<T> body, @Nullable Executor eventLoop) {
        TaskPromise<T> promise = new TaskPromise<>((EventExecutor) eventLoop);
        promise.launch.start(promise, body);
        return promise;
    }

    private void ended(Outcome<T> outcome) {
        if (outcome instanceof Outcome.Success<T> success) {
            trySuccess(success.value());
        } else if (outcome instanceof Outcome.Failure<T> failure) {
            fail(failure.exception());
        }
    }

    private void fail(Throwable failure) {
        if (failure instanceof CancellationException) {
            super.cancel(false);
            return;
        }
        tryFailure(failure);
        Adapters.reportUnlessSeen(this, failure, isFailureSeen::get);
    }

    /** An event loop that is ending would drop the listeners. */
    @Override
    protected EventExecutor executor() {
        return eventLoop == null || eventLoop.isShuttingDown() ? ImmediateEventExecutor.INSTANCE : eventLoop;
    }

    @Override
    protected void checkDeadLock() {
        if (Adapters.isLoopThread() || (eventLoop != null && eventLoop.inEventLoop())) {
            throw new BlockingOperationException(
                    "Waiting here would block " + Thread.currentThread().getName()
                            + ", which runs a loop, and could deadlock. Use await(future) in async code, or else a listener.");
        }
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        boolean hasCancelled = super.cancel(mayInterruptIfRunning);
        if (hasCancelled) {
            launch.cancel();
        }
        return hasCancelled;
    }

    @Override
    public @Nullable Throwable cause() {
        Throwable cause = super.cause();
        if (cause != null && !isCancelled()) {
            isFailureSeen.set(true);
        }
        return cause;
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        try {
            return super.get();
        } catch (ExecutionException failure) {
            isFailureSeen.set(true);
            throw failure;
        }
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        try {
            return super.get(timeout, unit);
        } catch (ExecutionException failure) {
            isFailureSeen.set(true);
            throw failure;
        }
    }
}
