package dev.fermata.mutiny.internal;

import static java.util.Objects.requireNonNull;

import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.smallrye.mutiny.subscription.UniSubscriber;
import io.smallrye.mutiny.subscription.UniSubscription;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Stands behind an {@code eventually} or an {@code onCancellation().call}. On a cancel, Mutiny runs those first and cancels their
 * source afterwards, so a body would go on while its session is being closed, and commit its next write alone. This holds the
 * cancel back until the {@link Work} under the operator has been cancelled and has ended.
 */
final class CleanupOperator<T> implements UniSubscriber<T>, UniSubscription {
    private final UniSubscriber<? super T> subscriber;
    private volatile @Nullable UniSubscription subscription;
    private volatile boolean isCancelled;

    // Guarded by the lock.
    private final Map<Work, Runnable> running = new LinkedHashMap<>(0);
    private @Nullable Runnable whenIdle;

    CleanupOperator(UniSubscriber<? super T> subscriber) {
        this.subscriber = subscriber;
    }

    /** Returns false if it has been cancelled. */
    synchronized boolean add(Work work, Runnable cancel) {
        running.put(work, cancel);
        return !isCancelled;
    }

    void remove(Work work) {
        Runnable due;
        synchronized (this) {
            due = running.remove(work) != null && running.isEmpty() ? whenIdle : null;
            if (due != null) {
                whenIdle = null;
            }
        }
        if (due != null) {
            due.run();
        }
    }

    @Override
    public void cancel() {
        Cancellers cancellers = new Work(subscriber).cancellers();
        Runnable passOn = () -> OperatorCleanup.track(cancellers, requireNonNull(subscription)::cancel);
        List<Runnable> cancels;
        synchronized (this) {
            if (isCancelled) {
                return;
            }
            isCancelled = true;
            cancels = List.copyOf(running.values());
            if (!cancels.isEmpty()) {
                whenIdle = cancellers.heldUntil(passOn);
            }
        }
        if (cancels.isEmpty()) {
            passOn.run();
        }
        cancels.forEach(Runnable::run);
    }

    @Override
    public Context context() {
        Work.found(this);
        return subscriber.context();
    }

    @Override
    public void onSubscribe(UniSubscription given) {
        subscription = given;
        subscriber.onSubscribe(this);
    }

    @Override
    public void onItem(T item) {
        if (!isCancelled) {
            subscriber.onItem(item);
        }
    }

    @Override
    public void onFailure(Throwable failure) {
        if (isCancelled) {
            Infrastructure.handleDroppedException(failure);
        } else {
            subscriber.onFailure(failure);
        }
    }
}
