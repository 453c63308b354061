package dev.fermata.internal.library;

import dev.fermata.internal.engine.Scheduler;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** A future that loops complete. It refuses to block their threads, as do the stages that depend on it. */
class LoopFuture<T extends @Nullable Object> extends CompletableFuture<T> {
    private final List<Scheduler> schedulers;

    /** The future that the loop completes, which is this one unless it only depends on that. */
    private final CompletableFuture<?> source;

    private volatile boolean observed;

    @SuppressWarnings("this-escape") // It is only stored.
    LoopFuture(List<Scheduler> schedulers, @Nullable CompletableFuture<?> source) {
        this.schedulers = schedulers;
        this.source = source == null ? this : source;
    }

    /** Whether anybody has asked for its outcome. */
    final boolean isObserved() {
        return observed;
    }

    @Override
    public final <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
        observed = true;
        return source.isDone() ? new CompletableFuture<>() : new LoopFuture<>(schedulers, source);
    }

    @Override
    public final T join() {
        checkMayBlock("join");
        return super.join();
    }

    @Override
    public final T get() throws InterruptedException, ExecutionException {
        checkMayBlock("get");
        return super.get();
    }

    @Override
    public final T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        checkMayBlock("get");
        return super.get(timeout, unit);
    }

    @Override
    public final T getNow(T valueIfAbsent) {
        observed |= isDone();
        return super.getNow(valueIfAbsent);
    }

    private void checkMayBlock(String method) {
        if (!isDone() && !source.isDone() && schedulers.stream().anyMatch(Loops::needsCaller)) {
            throw new IllegalStateException(method + "() would block the thread that has to finish this future, so it"
                    + " would never return. Use await(future) in async code, or thenCompose in a callback.");
        }
        observed = true;
    }
}
