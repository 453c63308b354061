package dev.fermata.rules.support;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Flow;
import java.util.function.Consumer;

/** A subscriber that notes its signals, and requests only what the test does. */
public final class Probe<T> implements Flow.Subscriber<T> {
    public final List<Object> signals = new CopyOnWriteArrayList<>();
    public final CompletableFuture<Throwable> ended = new CompletableFuture<>();
    public volatile Flow.Subscription subscription;

    private final Consumer<T> onItem;

    public Probe(Consumer<T> onItem) {
        this.onItem = onItem;
    }

    @Override
    public void onSubscribe(Flow.Subscription offered) {
        subscription = offered;
    }

    @Override
    public void onNext(T item) {
        signals.add(item);
        onItem.accept(item);
    }

    @Override
    public void onError(Throwable failure) {
        signals.add(Scenario.describe(failure));
        ended.complete(failure);
    }

    @Override
    public void onComplete() {
        signals.add("complete");
        ended.complete(null);
    }
}
