package dev.fermata.internal.flow;

import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncIterator;
import dev.fermata.internal.library.Loops;
import dev.fermata.internal.library.Placement;
import java.util.concurrent.Callable;
import java.util.concurrent.Flow;
import java.util.function.Consumer;

/** A publisher that runs a generator for each subscriber. */
public record Published<T>(Callable<AsyncIterator<T>> items, Consumer<? super T> onDiscard)
        implements Flow.Publisher<T> {
    @Override
    public void subscribe(Flow.Subscriber<? super T> subscriber) {
        Publication.start(
                Placement.of(null, false, Loops::shared),
                null,
                items,
                requireNonNull(subscriber, "subscriber"),
                onDiscard);
    }
}
