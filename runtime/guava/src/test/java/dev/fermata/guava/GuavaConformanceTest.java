package dev.fermata.guava;

import static com.google.common.util.concurrent.MoreExecutors.directExecutor;

import com.google.common.util.concurrent.FutureCallback;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import com.google.common.util.concurrent.SettableFuture;
import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.test.AdapterConformance;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;

final class GuavaConformanceTest extends AdapterConformance<ListenableFuture<String>> {
    @Override
    protected Set<Trait> traits() {
        return Set.of(Trait.CANCELLABLE);
    }

    @Override
    protected ListenableFuture<String> adapt(Callable<Coroutine<String>> body) {
        return GuavaAsync.asyncListenable(() -> Asyncio.await(body.call()));
    }

    @Override
    protected Coroutine<String> awaiting(ListenableFuture<String> value) {
        return GuavaAsync.owned(value);
    }

    @Override
    protected ListenableFuture<String> foreign(Consumer<Consumer<String>> start) {
        SettableFuture<String> future = SettableFuture.create();
        start.accept(future::set);
        return future;
    }

    @Override
    protected ListenableFuture<String> behindOperators(Supplier<ListenableFuture<String>> inner, Executor hop) {
        return Futures.submitAsync(inner::get, hop);
    }

    @Override
    protected Runnable subscribe(
            ListenableFuture<String> value, Consumer<Outcome<String>> subscriber, Consumer<String> onDiscard) {
        FutureCallback<String> callback = new FutureCallback<>() {
            @Override
            public void onSuccess(String item) {
                subscriber.accept(new Outcome.Success<>(item));
            }

            @Override
            public void onFailure(Throwable failure) {
                subscriber.accept(new Outcome.Failure<>(failure));
            }
        };
        Futures.addCallback(value, callback, directExecutor());
        return () -> value.cancel(false);
    }
}
