package dev.fermata.internal.flow;

import java.util.concurrent.Flow;

/** A publisher that completes as soon as it is subscribed to. */
public final class NoItems implements Flow.Subscription {
    private boolean cancelled;
    private long badRequest = 1;

    private NoItems() {}

    public static <T> Flow.Publisher<T> publisher() {
        return subscriber -> {
            NoItems subscription = new NoItems();
            subscriber.onSubscribe(subscription);
            subscription.end(subscriber);
        };
    }

    private void end(Flow.Subscriber<?> subscriber) {
        if (badRequest < 1) {
            subscriber.onError(Publication.badRequest(badRequest));
        } else if (!cancelled) {
            subscriber.onComplete();
        }
    }

    @Override
    public void request(long count) {
        badRequest = Math.min(badRequest, count);
    }

    @Override
    public void cancel() {
        cancelled = true;
    }
}
