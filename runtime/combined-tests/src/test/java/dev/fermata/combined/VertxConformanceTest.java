package dev.fermata.combined;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.test.AdapterConformance;
import dev.fermata.vertx.VertxAsync;
import io.vertx.core.Future;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;

final class VertxConformanceTest extends AdapterConformance<Future<String>> {
    @Override
    protected Set<Trait> traits() {
        return Set.of();
    }

    @Override
    protected Future<String> adapt(Callable<Coroutine<String>> body) {
        return VertxAsync.future(Asyncio.async(() -> Asyncio.await(body.call())));
    }

    @Override
    protected Coroutine<String> awaiting(Future<String> value) {
        return VertxAsync.from(value);
    }

    @Override
    protected Future<String> foreign(Consumer<Consumer<String>> start) {
        return Future.future(promise -> start.accept(promise::complete));
    }

    @Override
    protected Future<String> behindOperators(Supplier<Future<String>> inner, Executor hop) {
        return Future.<Void>future(promise -> hop.execute(promise::complete)).compose(nothing -> inner.get());
    }

    @Override
    protected Runnable subscribe(
            Future<String> value, Consumer<Outcome<String>> subscriber, Consumer<String> onDiscard) {
        value.onSuccess(item -> subscriber.accept(new Outcome.Success<>(item)))
                .onFailure(failure -> subscriber.accept(new Outcome.Failure<>(failure)));
        return () -> {};
    }
}
