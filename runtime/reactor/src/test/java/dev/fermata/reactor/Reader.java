package dev.fermata.reactor;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.reactivestreams.Subscription;
import reactor.core.publisher.BaseSubscriber;

/** Records each signal, and requests only what the test says. */
final class Reader extends BaseSubscriber<Object> {
    static final String COMPLETE = "complete";

    final List<Object> signals = new CopyOnWriteArrayList<>();

    /** Unlike the reader, it passes on a repeated cancel. */
    volatile Subscription subscription;

    @Override
    protected void hookOnSubscribe(Subscription given) {
        subscription = given;
    }

    @Override
    protected void hookOnNext(Object item) {
        signals.add(item);
    }

    @Override
    protected void hookOnError(Throwable failure) {
        signals.add(failure);
    }

    @Override
    protected void hookOnComplete() {
        signals.add(COMPLETE);
    }
}
