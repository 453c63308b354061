package dev.fermata.combined;

import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.reactor.ReactorAsync;
import dev.fermata.test.AdapterConformance;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

final class FluxConformanceTest extends AdapterConformance<Flux<String>> {
    @Override
    protected Set<Trait> traits() {
        return Set.of(Trait.COLD, Trait.CANCELLABLE, Trait.CONTEXT, Trait.DISCARDS);
    }

    @Override
    protected Flux<String> adapt(Callable<Coroutine<String>> body) {
        return ReactorAsync.flux(() -> Single.emitting(body));
    }

    @Override
    protected Coroutine<String> awaiting(Flux<String> value) {
        return Single.last(ReactorAsync.iterate(value));
    }

    @Override
    protected Flux<String> foreign(Consumer<Consumer<String>> start) {
        return Mono.<String>create(sink -> start.accept(sink::success)).flux();
    }

    @Override
    protected Flux<String> behindOperators(Supplier<Flux<String>> inner, Executor hop) {
        return Mono.<String>create(sink -> hop.execute(() -> sink.success("connection")))
                .flatMapMany(connection -> inner.get());
    }

    @Override
    protected Runnable subscribe(Flux<String> value, Consumer<Outcome<String>> subscriber, Consumer<String> onDiscard) {
        BaseSubscriber<String> reader = new BaseSubscriber<>() {
            @Override
            protected void hookOnNext(String item) {
                subscriber.accept(new Outcome.Success<>(item));
            }

            @Override
            protected void hookOnError(Throwable failure) {
                subscriber.accept(new Outcome.Failure<>(failure));
            }
        };
        value.doOnDiscard(String.class, onDiscard).subscribe(reader);
        return reader::cancel;
    }
}
