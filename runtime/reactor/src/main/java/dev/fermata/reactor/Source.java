package dev.fermata.reactor;

import dev.fermata.adapter.Parent;
import java.util.concurrent.Flow;
import org.reactivestreams.FlowAdapters;
import org.reactivestreams.Publisher;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.Exceptions;
import reactor.util.context.Context;

/** A publisher as one iterator reads it: with the Context of the task that subscribes. */
final class Source<T> {
    private final Publisher<T> publisher;
    private volatile Context context = Context.empty();

    Source(Publisher<T> publisher) {
        this.publisher = publisher;
    }

    void subscribe(Flow.Subscriber<? super T> reader, Parent iteration) {
        context = TaskContext.of(iteration, TaskContext.capturesThreadLocals());
        publisher.subscribe(new InContext<T>(FlowAdapters.toSubscriber(reader), context));
    }

    void discard(T item) {
        Unwanted.value(item, context);
    }

    /** It checks nothing, so the reader sees each breach of the protocol. */
    private record InContext<T>(Subscriber<? super T> reader, Context context) implements CoreSubscriber<T> {
        @Override
        public Context currentContext() {
            return context;
        }

        @Override
        public void onSubscribe(Subscription subscription) {
            reader.onSubscribe(subscription);
        }

        @Override
        public void onNext(T item) {
            reader.onNext(item);
        }

        @Override
        public void onError(Throwable failure) {
            reader.onError(Exceptions.unwrap(failure));
        }

        @Override
        public void onComplete() {
            reader.onComplete();
        }
    }
}
