package dev.fermata.reactor;

import dev.fermata.AsyncIterator;
import dev.fermata.adapter.Adapters;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.FlowAdapters;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Flux;
import reactor.util.context.Context;

/** Runs a generator in a task for each subscriber. {@code awaitEach} calls the body instead. */
final class TaskFlux<T> extends Flux<T> {
    final Callable<AsyncIterator<T>> items;

    /** As that of a {@link TaskMono}. */
    private final @Nullable Flux<T> hooked;

    private TaskFlux(Callable<AsyncIterator<T>> items, @Nullable Flux<T> hooked) {
        this.items = items;
        this.hooked = hooked;
    }

    @SuppressWarnings("ReferenceEquality") // Without hooks it is the very object.
    static <T> Flux<T> of(Callable<AsyncIterator<T>> items) {
        Flux<T> plain = new TaskFlux<>(items, null);
        Flux<T> hooked = onAssembly(plain);
        return hooked == plain ? plain : new TaskFlux<>(items, hooked);
    }

    @Override
    public void subscribe(CoreSubscriber<? super T> subscriber) {
        if (hooked != null) {
            hooked.subscribe(subscriber);
            return;
        }
        Context context = subscriber.currentContext();
        Adapters.publish(
                TaskContext.originOf(context),
                TaskContext.withThreadLocals(context, items),
                FlowAdapters.toFlowSubscriber(subscriber),
                item -> Unwanted.value(item, context));
    }
}
