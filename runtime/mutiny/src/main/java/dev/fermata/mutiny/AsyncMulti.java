package dev.fermata.mutiny;

import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncIterator;
import dev.fermata.adapter.Adapters;
import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.operators.AbstractMulti;
import io.smallrye.mutiny.subscription.ContextSupport;
import io.smallrye.mutiny.subscription.MultiSubscriber;
import java.util.concurrent.Callable;

/** Runs a generator for each subscriber. */
final class AsyncMulti<T> extends AbstractMulti<T> {
    private final Callable<AsyncIterator<T>> body;

    AsyncMulti(Callable<AsyncIterator<T>> body) {
        this.body = body;
    }

    @Override
    public void subscribe(MultiSubscriber<? super T> subscriber) {
        requireNonNull(subscriber, "subscriber");
        Context context = subscriber instanceof ContextSupport source ? source.context() : Context.empty();
        Adapters.<T>publish(TaskContext.with(context, body), dropped -> {}).subscribe(subscriber);
    }
}
