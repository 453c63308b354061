package dev.fermata.internal.loop;

import static java.util.Objects.requireNonNull;

import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.primitive.Failures;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A future that loops complete. It refuses to block their threads, as do the stages that depend on it. */
public class LoopFuture<T extends @Nullable Object> extends CompletableFuture<T> {
    private final List<Scheduler> schedulers;

    /** The future that the loop completes, which is this one unless it only depends on that. */
    private final CompletableFuture<?> source;

    /** How often its outcome has been asked for. It outlives the future, for the report of a failure that nobody saw. */
    public final AtomicInteger looks = new AtomicInteger();

    @SuppressWarnings("this-escape") // It is only stored.
    public LoopFuture(List<Scheduler> schedulers, @Nullable CompletableFuture<?> source) {
        this.schedulers = schedulers;
        this.source = source == null ? this : source;
    }

    /** Whether anybody has asked for its outcome. */
    public final boolean isObserved() {
        return looks.get() > 0;
    }

    /** Notes that somebody has asked for its outcome. */
    public void look() {
        looks.incrementAndGet();
    }

    @Override
    public final <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
        look();
        return source.isDone() ? new CompletableFuture<>() : new LoopFuture<>(schedulers, source);
    }

    @Override
    public final T join() {
        checkMayBlock("join");
        ThreadPool.blocks(1);
        try {
            return super.join();
        } finally {
            ThreadPool.blocks(-1);
        }
    }

    @Override
    public final T get() throws InterruptedException, ExecutionException {
        checkMayBlock("get");
        ThreadPool.blocks(1);
        try {
            return super.get();
        } finally {
            ThreadPool.blocks(-1);
        }
    }

    @Override
    public final T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        checkMayBlock("get");
        ThreadPool.blocks(1);
        try {
            return super.get(timeout, unit);
        } finally {
            ThreadPool.blocks(-1);
        }
    }

    @Override
    public final T getNow(T valueIfAbsent) {
        if (isDone()) {
            look();
        }
        return super.getNow(valueIfAbsent);
    }

    /** The failure, without a {@code CompletionException} around it. It overrides the method that came with JDK 19. */
    @SuppressWarnings("MissingOverride")
    public final Throwable exceptionNow() {
        if (!isCompletedExceptionally() || isCancelled()) {
            throw new IllegalStateException("This future has not failed");
        }
        return Failures.unwrapped(
                requireNonNull(handle((value, thrown) -> thrown).join()));
    }

    private void checkMayBlock(String method) {
        if (!isDone() && !source.isDone() && schedulers.stream().anyMatch(LoopPicker::needsCaller)) {
            throw new IllegalStateException(method + "() would block the thread that has to finish this future, so it"
                    + " would never return. Use await(future) in async code, or thenCompose in a callback.");
        }
        look();
    }
}
