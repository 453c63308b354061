package dev.fermata.internal.flow;

import java.util.concurrent.Flow;

/** A publisher that completes as soon as it is subscribed to. */
public final class EmptyPublisher implements Flow.Subscription {
    private boolean cancelled;
    private long badRequest = 1;

    private EmptyPublisher() {}

    public static <T> Flow.Publisher<T> publisher() {
        return subscriber -> {
            EmptyPublisher subscription = new EmptyPublisher();
            subscriber.onSubscribe(subscription);
            subscription.end(subscriber);
        };
    }

    private void end(Flow.Subscriber<?> subscriber) {
        if (badRequest < 1) {
            subscriber.onError(GeneratorSubscription.badRequest(badRequest));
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
