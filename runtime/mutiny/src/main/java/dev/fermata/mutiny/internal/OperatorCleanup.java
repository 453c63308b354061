package dev.fermata.mutiny.internal;

import dev.fermata.adapter.Parent;
import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.helpers.UniCallbackSubscriber;
import io.smallrye.mutiny.subscription.UniSubscriber;
import io.smallrye.mutiny.subscription.UniSubscription;
import org.jspecify.annotations.Nullable;

/** One Uni that an operator runs because an await was cancelled. The await goes on only when that has ended. */
public final class OperatorCleanup<T> implements UniSubscriber<T> {
    /** The await whose cancel this thread is passing on. */
    private static final ThreadLocal<@Nullable Parent> CANCELLING = new ThreadLocal<>();

    private final UniSubscriber<? super T> subscriber;
    private final Parent await;
    private final Runnable release;

    private OperatorCleanup(UniSubscriber<? super T> subscriber, Parent await) {
        this.subscriber = subscriber;
        this.await = await;
        release = await.hold();
    }

    /** Passes on a cancel, and has the await, if there is one, wait for what operators start on the way. */
    public static void track(@Nullable Parent await, Runnable cancel) {
        Parent outer = CANCELLING.get();
        CANCELLING.set(await);
        try {
            cancel.run();
        } finally {
            CANCELLING.set(outer);
        }
    }

    /** Holds the await, if there is one, until the result has been run. */
    static Runnable holding(@Nullable Parent await, Runnable action) {
        if (await == null) {
            return action;
        }
        Runnable release = await.hold();
        return () -> {
            try {
                action.run();
            } finally {
                release.run();
            }
        };
    }

    /** An operator subscribes with the await's Context, where a callback of the user's that only starts something has none. */
    static <T> UniSubscriber<? super T> wrapIfOne(UniSubscriber<? super T> subscriber) {
        Parent await = subscriber instanceof UniCallbackSubscriber<?> ? CANCELLING.get() : null;
        return await != null && await.equals(AwaitContext.parentIn(subscriber.context()))
                ? new OperatorCleanup<>(subscriber, await)
                : subscriber;
    }

    @Override
    public Context context() {
        return subscriber.context();
    }

    @Override
    public void onSubscribe(UniSubscription subscription) {
        subscriber.onSubscribe(subscription);
    }

    @Override
    public void onItem(T item) {
        end(() -> subscriber.onItem(item));
    }

    @Override
    public void onFailure(Throwable failure) {
        end(() -> subscriber.onFailure(failure));
    }

    /** The operator now cancels its own source. */
    private void end(Runnable signal) {
        try {
            track(await, signal);
        } finally {
            release.run();
        }
    }
}
