package dev.fermata.combined;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.test.AdapterConformance;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import java.util.function.Supplier;
import reactor.adapter.JdkFlowAdapter;
import reactor.core.publisher.Mono;

final class FlowConformanceTest extends AdapterConformance<Flow.Publisher<String>> {
    @Override
    protected Set<Trait> traits() {
        return Set.of(Trait.COLD, Trait.CANCELLABLE);
    }

    @Override
    protected Flow.Publisher<String> adapt(Callable<Coroutine<String>> body) {
        return Asyncio.publish(() -> Single.emitting(body));
    }

    @Override
    protected Coroutine<String> awaiting(Flow.Publisher<String> value) {
        return Single.last(Asyncio.iterate(value));
    }

    @Override
    protected Flow.Publisher<String> foreign(Consumer<Consumer<String>> start) {
        return JdkFlowAdapter.publisherToFlowPublisher(Mono.<String>create(sink -> start.accept(sink::success)));
    }

    @Override
    protected Flow.Publisher<String> behindOperators(Supplier<Flow.Publisher<String>> inner, Executor hop) {
        return subscriber -> hop.execute(() -> inner.get().subscribe(subscriber));
    }

    @Override
    protected Runnable subscribe(
            Flow.Publisher<String> value, Consumer<Outcome<String>> subscriber, Consumer<String> onDiscard) {
        return JdkFlowAdapter.flowPublisherToFlux(value)
                .subscribe(
                        item -> subscriber.accept(new Outcome.Success<>(item)),
                        failure -> subscriber.accept(new Outcome.Failure<>(failure)))::dispose;
    }
}
