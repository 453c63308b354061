package dev.fermata.rxjava;

import dev.fermata.AsyncIterator;
import dev.fermata.Asyncio;
import io.reactivex.rxjava3.core.Flowable;
import java.util.concurrent.Callable;
import java.util.concurrent.Flow;
import org.reactivestreams.FlowAdapters;
import org.reactivestreams.Subscriber;

/** Runs a generator in a task for each subscriber. {@code awaitEach} calls the body instead. */
final class TaskFlowable<T> extends Flowable<T> {
    /** {@code Asyncio.iterate} knows this for its own. */
    final Flow.Publisher<T> unhooked;

    /** As that of a {@link TaskSingle}. */
    private final Flowable<T> hooked;

    TaskFlowable(Callable<AsyncIterator<T>> body) {
        unhooked = Asyncio.publish(body);
        hooked = fromPublisher(FlowAdapters.toPublisher(unhooked));
    }

    @Override
    protected void subscribeActual(Subscriber<? super T> subscriber) {
        hooked.subscribe(subscriber);
    }
}
