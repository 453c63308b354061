package dev.fermata.mutiny.internal;

import dev.fermata.adapter.Parent;
import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.helpers.UniCallbackSubscriber;
import io.smallrye.mutiny.subscription.UniSubscriber;
import io.smallrye.mutiny.subscription.UniSubscription;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One Uni that an operator runs because of a cancel. Those who cancelled go on only when that has ended. */
public final class OperatorCleanup<T> implements UniSubscriber<T> {
    /** Those whose cancel this thread is passing on. */
    private static final ThreadLocal<@Nullable Cancellers> CANCELLING = new ThreadLocal<>();

    private final UniSubscriber<? super T> subscriber;
    private final Cancellers cancellers;
    private final Runnable release;

    private OperatorCleanup(UniSubscriber<? super T> subscriber, Cancellers cancellers) {
        this.subscriber = subscriber;
        this.cancellers = cancellers;
        release = cancellers.hold();
    }

    /** Passes on a cancel, and has the await wait for what operators start on the way. */
    public static void track(Parent await, Runnable cancel) {
        track(new Cancellers(null, await, List.of()), cancel);
    }

    static void track(Cancellers cancellers, Runnable cancel) {
        Cancellers outer = CANCELLING.get();
        CANCELLING.set(cancellers);
        try {
            cancel.run();
        } finally {
            CANCELLING.set(outer);
        }
    }

    /** Null unless this thread is passing on a cancel of the subscription that has this context. */
    static @Nullable Cancellers cancellersOf(Context subscribers) {
        Cancellers cancellers = CANCELLING.get();
        return cancellers != null && cancellers.areFor(subscribers) ? cancellers : null;
    }

    static <T> UniSubscriber<? super T> wrapIfOne(UniSubscriber<? super T> subscriber) {
        Cancellers cancellers =
                subscriber instanceof UniCallbackSubscriber<?> ? cancellersOf(subscriber.context()) : null;
        return cancellers == null ? subscriber : new OperatorCleanup<>(subscriber, cancellers);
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
            track(cancellers, signal);
        } finally {
            release.run();
        }
    }
}
