package dev.fermata.combined;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.annotations.Async;
import dev.fermata.test.AdapterConformance;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;

@SuppressWarnings("FutureReturnValueIgnored")
final class CompletableFutureConformanceTest extends AdapterConformance<CompletableFuture<String>> {
    @Override
    protected Set<Trait> traits() {
        return Set.of(Trait.CANCELLABLE);
    }

    @Override
    protected CompletableFuture<String> adapt(Callable<Coroutine<String>> body) {
        return started(body);
    }

    @Override
    protected Coroutine<String> awaiting(CompletableFuture<String> value) {
        return Asyncio.owned(value);
    }

    @Override
    protected CompletableFuture<String> foreign(Consumer<Consumer<String>> start) {
        CompletableFuture<String> future = new CompletableFuture<>();
        start.accept(future::complete);
        return future;
    }

    @Override
    protected CompletableFuture<String> behindOperators(Supplier<CompletableFuture<String>> inner, Executor hop) {
        // A stage that depended on it would keep the cancel away, so it passes that on by itself.
        CompletableFuture<CompletableFuture<String>> started = new CompletableFuture<>();
        CompletableFuture<String> outer = new CompletableFuture<>() {
            @Override
            public boolean cancel(boolean mayInterrupt) {
                var unused = started.thenAccept(work -> work.cancel(true));
                return super.cancel(mayInterrupt);
            }
        };
        hop.execute(() -> {
            CompletableFuture<String> work = inner.get();
            work.whenComplete((item, failure) -> {
                var unused = failure == null ? outer.complete(item) : outer.completeExceptionally(failure);
            });
            started.complete(work);
        });
        return outer;
    }

    @Override
    protected Runnable subscribe(
            CompletableFuture<String> value, Consumer<Outcome<String>> subscriber, Consumer<String> onDiscard) {
        value.whenComplete((item, failure) ->
                subscriber.accept(failure == null ? new Outcome.Success<>(item) : new Outcome.Failure<>(failure)));
        return () -> value.cancel(true);
    }

    @Async
    private static CompletableFuture<String> started(Callable<Coroutine<String>> body) {
        try {
            return CompletableFuture.completedFuture(Asyncio.await(body.call()));
        } catch (RuntimeException failure) {
            throw failure;
        } catch (Exception unexpected) {
            throw new AssertionError(unexpected);
        }
    }
}
