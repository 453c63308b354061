package dev.fermata.reactor;

import dev.fermata.AsyncIterator;
import dev.fermata.adapter.Adapters;
import java.util.concurrent.Callable;
import org.reactivestreams.FlowAdapters;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.util.context.Context;

/** Runs a generator in a task for each subscriber. */
final class TaskFlux<T> extends Flux<T> {
    private final Callable<AsyncIterator<T>> items;

    private TaskFlux(Callable<AsyncIterator<T>> items) {
        this.items = items;
    }

    static <T> Flux<T> of(Callable<AsyncIterator<T>> items) {
        return onAssembly(new TaskFlux<>(items));
    }

    @Override
    public void subscribe(CoreSubscriber<? super T> subscriber) {
        Context context = subscriber.currentContext();
        Callable<AsyncIterator<T>> inContext = () -> {
            TaskContext.set(context);
            return items.call();
        };
        Adapters.publish(inContext, item -> Unwanted.value(item, context))
                .subscribe(FlowAdapters.toFlowSubscriber(subscriber));
    }
}
