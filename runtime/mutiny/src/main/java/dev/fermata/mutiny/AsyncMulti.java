package dev.fermata.mutiny;

import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncIterator;
import dev.fermata.adapter.Adapters;
import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.smallrye.mutiny.operators.AbstractMulti;
import io.smallrye.mutiny.subscription.ContextSupport;
import io.smallrye.mutiny.subscription.MultiSubscriber;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** Runs a generator for each subscriber. {@code awaitEach} calls the body instead. */
final class AsyncMulti<T> extends AbstractMulti<T> {
    final Callable<AsyncIterator<T>> body;

    /** As that of an {@link AsyncUni}. */
    private final @Nullable Multi<T> intercepted;

    private final @Nullable Decorated steps;

    private AsyncMulti(Callable<AsyncIterator<T>> body, @Nullable Multi<T> intercepted) {
        this.body = body;
        this.intercepted = intercepted;
        steps = intercepted == null ? Decorated.now() : null;
    }

    @SuppressWarnings("ReferenceEquality") // Without interceptors it is the very object.
    static <T> Multi<T> of(Callable<AsyncIterator<T>> body) {
        Multi<T> plain = new AsyncMulti<>(body, null);
        Multi<T> intercepted = Infrastructure.onMultiCreation(plain);
        return intercepted == plain ? plain : new AsyncMulti<>(body, intercepted);
    }

    @Override
    public void subscribe(MultiSubscriber<? super T> subscriber) {
        requireNonNull(subscriber, "subscriber");
        if (intercepted != null) {
            intercepted.subscribe(subscriber);
            return;
        }
        Context context = subscriber instanceof ContextSupport source ? source.context() : Context.empty();
        Adapters.<T>publish(TaskContext.originOf(context, steps), body, subscriber, dropped -> {});
    }
}
