package dev.fermata.rxjava;

import dev.fermata.AsyncIterator;
import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.annotations.Async;
import dev.fermata.test.AdapterConformance;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Single;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;

final class FlowableConformanceTest extends AdapterConformance<Flowable<String>> {
    @Override
    protected Set<Trait> traits() {
        return Set.of(Trait.COLD, Trait.CANCELLABLE);
    }

    @Override
    protected Flowable<String> adapt(Callable<Coroutine<String>> body) {
        return RxAsync.flowable(() -> emitting(body));
    }

    @Async
    private static AsyncIterator<String> emitting(Callable<Coroutine<String>> body) throws Exception {
        Asyncio.emit(Asyncio.await(body.call()));
        return Asyncio.end();
    }

    @Override
    protected Coroutine<String> awaiting(Flowable<String> value) {
        return last(RxAsync.iterate(value));
    }

    @Async
    private static Coroutine<String> last(AsyncIterator<String> items) {
        String last = null;
        for (String item : Asyncio.awaitEach(items)) {
            last = item;
        }
        return Asyncio.result(last);
    }

    @Override
    protected Flowable<String> foreign(Consumer<Consumer<String>> start) {
        return Single.<String>create(out -> start.accept(out::onSuccess)).toFlowable();
    }

    @Override
    protected Flowable<String> behindOperators(Supplier<Flowable<String>> inner, Executor hop) {
        return Completable.create(out -> hop.execute(out::onComplete)).andThen(Flowable.defer(inner::get));
    }

    @Override
    protected Runnable subscribe(
            Flowable<String> value, Consumer<Outcome<String>> subscriber, Consumer<String> onDiscard) {
        return value.subscribe(
                item -> subscriber.accept(new Outcome.Success<>(item)),
                failure -> subscriber.accept(new Outcome.Failure<>(failure)))::dispose;
    }
}
