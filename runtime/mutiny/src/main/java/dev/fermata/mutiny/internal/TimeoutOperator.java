package dev.fermata.mutiny.internal;

import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.subscription.UniSubscriber;
import io.smallrye.mutiny.subscription.UniSubscription;
import org.jspecify.annotations.Nullable;

/**
 * Stands behind an {@code ifNoItem().after(...)}. If that has cancelled work that may have a Hibernate session, its
 * failure waits for the cleanup. A fallback would otherwise find the session still open, and join the transaction that
 * is being cancelled.
 */
final class TimeoutOperator<T> implements UniSubscriber<T> {
    private final UniSubscriber<? super T> subscriber;

    // Guarded by the lock.
    private boolean mayHaveSession;
    private int holds;
    private @Nullable Throwable heldBack;

    TimeoutOperator(UniSubscriber<? super T> subscriber) {
        this.subscriber = subscriber;
    }

    synchronized void noteSession() {
        mayHaveSession = true;
    }

    /** Returns what must be run once to end the hold. */
    synchronized Runnable hold() {
        if (!mayHaveSession) {
            return () -> {};
        }
        holds++;
        return this::release;
    }

    private void release() {
        Throwable due = null;
        synchronized (this) {
            if (--holds == 0) {
                due = heldBack;
                heldBack = null;
            }
        }
        if (due != null) {
            subscriber.onFailure(due);
        }
    }

    @Override
    public Context context() {
        Work.found(this);
        return subscriber.context();
    }

    @Override
    public void onSubscribe(UniSubscription subscription) {
        subscriber.onSubscribe(subscription);
    }

    @Override
    public void onItem(T item) {
        subscriber.onItem(item);
    }

    @Override
    public void onFailure(Throwable failure) {
        synchronized (this) {
            if (holds > 0 && heldBack == null) {
                heldBack = failure;
                return;
            }
        }
        subscriber.onFailure(failure);
    }
}
