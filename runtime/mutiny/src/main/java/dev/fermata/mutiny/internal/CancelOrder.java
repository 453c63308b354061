package dev.fermata.mutiny.internal;

import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.UniInterceptor;
import io.smallrye.mutiny.subscription.UniSubscriber;

/** Makes a cancel go through Mutiny's cleanup operators as it does through {@code finally} blocks: the work first. */
public final class CancelOrder implements UniInterceptor {

    /** For {@link java.util.ServiceLoader}. */
    public CancelOrder() {}

    /** Ahead of the interceptors that wrap a Uni or a subscriber, but for the guard against blocking. */
    @Override
    public int ordinal() {
        return 1;
    }

    @Override
    public <T> Uni<T> onUniCreation(Uni<T> uni) {
        return SessionCall.wrapIfOne(uni);
    }

    @Override
    public <T> UniSubscriber<? super T> onSubscription(Uni<T> uni, UniSubscriber<? super T> subscriber) {
        UniSubscriber<? super T> tracked = OperatorCleanup.wrapIfOne(subscriber);
        // By name, since Mutiny's module doesn't export them.
        return switch (uni.getClass().getSimpleName()) {
            case "UniOnTerminationCall", "UniOnCancellationCall" -> new CleanupOperator<T>(tracked);
            case "UniFailOnTimeout" -> new TimeoutOperator<T>(tracked);
            default -> tracked;
        };
    }
}
