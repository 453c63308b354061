package dev.fermata.internal.flow;

import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncIterator;
import dev.fermata.internal.loop.LoopPicker;
import dev.fermata.internal.loop.Placement;
import java.util.concurrent.Callable;
import java.util.concurrent.Flow;
import java.util.function.Consumer;

/** A publisher that runs a generator for each subscriber. */
public record GeneratorPublisher<T>(Callable<AsyncIterator<T>> items, Consumer<? super T> onDiscard)
        implements Flow.Publisher<T> {
    @Override
    public void subscribe(Flow.Subscriber<? super T> subscriber) {
        GeneratorSubscription.start(
                Placement.of(null, false, LoopPicker::shared),
                null,
                items,
                requireNonNull(subscriber, "subscriber"),
                onDiscard);
    }
}
