package dev.fermata.guava;

import static com.google.common.util.concurrent.MoreExecutors.directExecutor;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.MapMaker;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import dev.fermata.Continuation;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentMap;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The one listener that Fermata has on a pending future, and those who wait behind it in order of arrival. A listener can't be
 * taken off a future, so waits that come and go must share one.
 */
final class Watch<T extends @Nullable Object> implements Runnable {
    /** By identity. Only its future and its waiters keep a watch alive. */
    private static final ConcurrentMap<ListenableFuture<?>, Watch<?>> ALL =
            new MapMaker().weakKeys().weakValues().concurrencyLevel(64).makeMap();

    private final ListenableFuture<T> future;
    private final Set<Continuation<T>> waiters = new LinkedHashSet<>(2);
    private boolean hasEnded;

    private Watch(ListenableFuture<T> future) {
        this.future = future;
    }

    /** Gives the waiter the outcome, now or later. */
    static <T extends @Nullable Object> void join(ListenableFuture<T> future, Continuation<T> waiter) {
        if (future.isDone()) {
            read(future, waiter::resume, waiter::fail);
            return;
        }
        Watch<T> own = new Watch<>(future);
        @SuppressWarnings("unchecked") // It is filed under its future.
        Watch<T> earlier = (Watch<T>) ALL.putIfAbsent(future, own);
        Watch<T> watch = earlier == null ? own : earlier;
        waiter.onCancel(() -> watch.leave(waiter));
        if (!watch.add(waiter)) {
            read(future, waiter::resume, waiter::fail);
        } else if (earlier == null) {
            future.addListener(own, directExecutor());
        }
    }

    @SuppressWarnings("CollectionUndefinedEquality") // The map goes by identity.
    static void cancelUnlessAwaited(ListenableFuture<?> future) {
        Watch<?> watch = ALL.get(future);
        if (watch == null || watch.isDeserted()) {
            future.cancel(true);
        }
    }

    /** Passes on the outcome of a future that is done. */
    static <T extends @Nullable Object> void read(
            ListenableFuture<T> future, Consumer<T> onValue, Consumer<Throwable> onFailure) {
        T value;
        try {
            value = Futures.getDone(future);
        } catch (ExecutionException wrapper) {
            onFailure.accept(requireNonNullElse(wrapper.getCause(), wrapper));
            return;
        } catch (RuntimeException | Error cancelledOrBroken) {
            onFailure.accept(cancelledOrBroken);
            return;
        }
        onValue.accept(value);
    }

    private synchronized boolean add(Continuation<T> waiter) {
        return !hasEnded && waiters.add(waiter);
    }

    private synchronized void leave(Continuation<T> waiter) {
        waiters.remove(waiter);
    }

    private synchronized boolean isDeserted() {
        return waiters.isEmpty();
    }

    /** With no waiters it reads nothing, so that a {@link TaskFuture} knows that its failure has reached nobody. */
    @Override
    public void run() {
        List<Continuation<T>> all;
        synchronized (this) {
            hasEnded = true;
            all = List.copyOf(waiters);
        }
        ALL.remove(future, this);
        for (Continuation<T> waiter : all) {
            read(future, waiter::resume, waiter::fail);
        }
    }
}
