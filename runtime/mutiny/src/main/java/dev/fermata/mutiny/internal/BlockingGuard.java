package dev.fermata.mutiny.internal;

import dev.fermata.adapter.Adapters;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.MultiInterceptor;
import io.smallrye.mutiny.infrastructure.UniInterceptor;
import io.smallrye.mutiny.subscription.UniSubscriber;
import java.util.concurrent.Flow;

/**
 * Refuses the subscribers of Mutiny's blocking waits on a loop's thread. Mutiny's own check has room for one supplier, which
 * Quarkus needs, and it can't be read back to be chained.
 */
public final class BlockingGuard implements UniInterceptor, MultiInterceptor {
    // By name, since Mutiny's module doesn't export the first.
    private static final String UNI_WAIT = "io.smallrye.mutiny.operators.uni.UniBlockingAwait$";
    private static final String MULTI_WAIT = "io.smallrye.mutiny.helpers.BlockingIterable$";

    /** For {@link java.util.ServiceLoader}. */
    public BlockingGuard() {}

    /** Ahead of the interceptors that wrap the subscriber. */
    @Override
    public int ordinal() {
        return 0;
    }

    @Override
    public <T> UniSubscriber<? super T> onSubscription(Uni<T> uni, UniSubscriber<? super T> subscriber) {
        if (blocksALoop(subscriber, UNI_WAIT)) {
            throw refusal("Uni.await()", "await(uni)");
        }
        return subscriber;
    }

    @Override
    public <T> Flow.Subscriber<? super T> onSubscription(
            Flow.Publisher<? extends T> multi, Flow.Subscriber<? super T> subscriber) {
        if (blocksALoop(subscriber, MULTI_WAIT)) {
            throw refusal("A Multi's asIterable() or asStream()", "awaitEach(iterate(multi))");
        }
        return subscriber;
    }

    private static boolean blocksALoop(Object subscriber, String blockingClass) {
        return subscriber.getClass().getName().startsWith(blockingClass) && Adapters.isLoopThread();
    }

    private static IllegalStateException refusal(String call, String remedy) {
        return new IllegalStateException(
                call + " would block " + Thread.currentThread().getName()
                        + ", which runs a Fermata loop, and could deadlock. Write " + remedy
                        + " in async code, or move the blocking code into toThread(...).");
    }
}
