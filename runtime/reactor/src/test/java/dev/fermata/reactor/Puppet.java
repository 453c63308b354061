package dev.fermata.reactor;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;

/** A publisher that sends whatever the test says, whether or not the protocol allows it. */
final class Puppet extends Mono<String> implements Subscription {
    final AtomicInteger cancels = new AtomicInteger();
    final AtomicLong requested = new AtomicLong();
    volatile Subscriber<? super String> subscriber;

    private final Consumer<Subscriber<? super String>> atOnce;

    Puppet() {
        this(subscriber -> {});
    }

    Puppet(Consumer<Subscriber<? super String>> atOnce) {
        this.atOnce = atOnce;
    }

    @Override
    public void subscribe(CoreSubscriber<? super String> given) {
        given.onSubscribe(this);
        subscriber = given;
        atOnce.accept(given);
    }

    void succeed(String value) {
        subscriber.onNext(value);
        subscriber.onComplete();
    }

    @Override
    public void request(long count) {
        requested.addAndGet(count);
    }

    @Override
    public void cancel() {
        cancels.incrementAndGet();
    }
}
