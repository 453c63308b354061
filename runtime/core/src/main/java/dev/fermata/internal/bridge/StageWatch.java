package dev.fermata.internal.bridge;

import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.loop.LoopFuture;
import dev.fermata.internal.primitive.Failures;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The one callback that Fermata has on an unfinished stage, and those who wait behind it in order of arrival. A callback can't
 * be taken off a stage, so waits that come and go must share one.
 */
final class StageWatch<T extends @Nullable Object> {
    /** Only its stage keeps a watch alive. */
    private static final Map<Key, Key> ALL = new ConcurrentHashMap<>();

    private static final ReferenceQueue<StageWatch<?>> GONE = new ReferenceQueue<>();

    private final CompletionStage<T> stage;
    private final Key key;
    private final Set<ContinuedCallback<T>> waiters = new LinkedHashSet<>(2);

    /** The first waiter to have left that answers for an outcome which nobody gets. */
    private @Nullable ContinuedCallback<T> absent;

    private boolean isListed;
    private boolean hasEnded;

    private StageWatch(CompletionStage<T> stage) {
        this.stage = stage;
        key = new Key(this);
    }

    /** Gives the waiter the outcome, now or later. Returns what it must {@link #leave} if it is cancelled. */
    @SuppressWarnings("FutureReturnValueIgnored") // The callback can't fail.
    static <T extends @Nullable Object> StageWatch<T> join(CompletionStage<T> stage, ContinuedCallback<T> waiter) {
        StageWatch<T> own = new StageWatch<>(stage);
        own.waiters.add(waiter);
        if (!(stage instanceof CompletableFuture<T> future && isDone(future))) {
            for (Reference<?> gone = GONE.poll(); gone != null; gone = GONE.poll()) {
                ALL.remove(gone);
            }
            Key earlier = ALL.putIfAbsent(own.key, own.key);
            own.isListed = earlier == null;
            StageWatch<T> shared = earlier == null ? null : Unchecked.<StageWatch<T>>cast(earlier.get());
            if (shared != null && shared.add(waiter)) {
                return shared;
            }
        }
        try {
            stage.whenComplete(own::end);
        } catch (RuntimeException | Error refusal) {
            own.close();
            throw refusal;
        }
        return own;
    }

    /** A minimal stage is a {@code CompletableFuture} that refuses such questions. */
    private static boolean isDone(CompletableFuture<?> future) {
        return (future instanceof LoopFuture || future.getClass() == CompletableFuture.class) && future.isDone();
    }

    private synchronized boolean add(ContinuedCallback<T> waiter) {
        return !hasEnded && waiters.add(waiter);
    }

    /**
     * Takes a cancelled waiter out of the line, and returns whether it was the last.
     *
     * @param answers whether it has to discard a late value, and report a late failure
     */
    synchronized boolean leave(ContinuedCallback<T> waiter, boolean answers) {
        if (!hasEnded && waiters.remove(waiter) && answers && absent == null) {
            absent = waiter;
        }
        return !hasEnded && waiters.isEmpty();
    }

    private void close() {
        synchronized (this) {
            hasEnded = true;
        }
        if (isListed) {
            ALL.remove(key);
        }
    }

    private void end(T value, @Nullable Throwable thrown) {
        close();
        if (waiters.isEmpty() && absent != null) {
            waiters.add(absent);
        }
        Throwable failure = thrown == null ? null : Failures.unwrapped(thrown);
        boolean isSeen = false;
        for (ContinuedCallback<T> waiter : waiters) {
            if (failure == null) {
                waiter.resume(value);
            } else if (waiter.fail(failure)) {
                isSeen = true;
            } else if (waiter.reportsLateFailure) {
                isSeen = true;
                waiter.scheduler().runOnLoop(() -> waiter.reportUnseen(failure));
            }
        }
        if (failure != null && !isSeen && stage instanceof LoopFuture<?> own) {
            own.looks.decrementAndGet();
        }
    }

    /** Equal for the watches of one stage. */
    private static final class Key extends WeakReference<StageWatch<?>> {
        private final int hash;

        Key(StageWatch<?> watch) {
            super(watch, GONE);
            hash = System.identityHashCode(watch.stage);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            StageWatch<?> own = get();
            StageWatch<?> theirs = other instanceof Key key ? key.get() : null;
            return this == other || (own != null && theirs != null && own.stage == theirs.stage);
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }
}
