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
import reactor.core.publisher.Mono;

final class MonoConformanceTest extends AdapterConformance<Mono<String>> {
    @Override
    protected Set<Trait> traits() {
        return Set.of(Trait.COLD, Trait.CANCELLABLE, Trait.CONTEXT, Trait.DISCARDS);
    }

    @Override
    protected Mono<String> adapt(Callable<Coroutine<String>> body) {
        return ReactorAsync.mono(body);
    }

    @Override
    protected Coroutine<String> awaiting(Mono<String> value) {
        return ReactorAsync.from(value);
    }

    @Override
    protected Mono<String> foreign(Consumer<Consumer<String>> start) {
        return Mono.create(sink -> start.accept(sink::success));
    }

    @Override
    protected Mono<String> behindOperators(Supplier<Mono<String>> inner, Executor hop) {
        return Mono.usingWhen(
                Mono.<String>create(sink -> hop.execute(() -> sink.success("connection"))),
                connection -> inner.get(),
                connection -> Mono.empty());
    }

    @Override
    protected Runnable subscribe(Mono<String> value, Consumer<Outcome<String>> subscriber, Consumer<String> onDiscard) {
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
