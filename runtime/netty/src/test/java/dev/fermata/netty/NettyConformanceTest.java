package dev.fermata.netty;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.test.AdapterConformance;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.ImmediateEventExecutor;
import io.netty.util.concurrent.Promise;
import io.netty.util.concurrent.PromiseNotifier;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;

@SuppressWarnings("FutureReturnValueIgnored")
final class NettyConformanceTest extends AdapterConformance<Future<String>> {
    @Override
    protected Set<Trait> traits() {
        return Set.of(Trait.CANCELLABLE);
    }

    @Override
    protected Future<String> adapt(Callable<Coroutine<String>> body) {
        return NettyAsync.asyncNetty(() -> Asyncio.await(body.call()));
    }

    @Override
    protected Coroutine<String> awaiting(Future<String> value) {
        return NettyAsync.owned(value);
    }

    @Override
    protected Future<String> foreign(Consumer<Consumer<String>> start) {
        Promise<String> promise = ImmediateEventExecutor.INSTANCE.newPromise();
        start.accept(promise::trySuccess);
        return promise;
    }

    @Override
    protected Future<String> behindOperators(Supplier<Future<String>> inner, Executor hop) {
        Promise<String> outer = ImmediateEventExecutor.INSTANCE.newPromise();
        hop.execute(() -> PromiseNotifier.cascade(false, inner.get(), outer));
        return outer;
    }

    @Override
    protected Runnable subscribe(
            Future<String> value, Consumer<Outcome<String>> subscriber, Consumer<String> onDiscard) {
        value.addListener(done -> subscriber.accept(
                value.isSuccess() ? new Outcome.Success<>(value.getNow()) : new Outcome.Failure<>(value.cause())));
        return () -> value.cancel(false);
    }
}
