package dev.fermata.rxjava;

import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.test.AdapterConformance;
import io.reactivex.rxjava3.core.Single;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;

final class SingleConformanceTest extends AdapterConformance<Single<String>> {
    @Override
    protected Set<Trait> traits() {
        return Set.of(Trait.COLD, Trait.CANCELLABLE);
    }

    @Override
    protected Single<String> adapt(Callable<Coroutine<String>> body) {
        return RxAsync.single(body);
    }

    @Override
    protected Coroutine<String> awaiting(Single<String> value) {
        return RxAsync.from(value);
    }

    @Override
    protected Single<String> foreign(Consumer<Consumer<String>> start) {
        return Single.create(out -> start.accept(out::onSuccess));
    }

    @Override
    protected Single<String> behindOperators(Supplier<Single<String>> inner, Executor hop) {
        return Single.<String>create(out -> hop.execute(() -> out.onSuccess("go")))
                .flatMap(go -> inner.get());
    }

    @Override
    protected Runnable subscribe(
            Single<String> value, Consumer<Outcome<String>> subscriber, Consumer<String> onDiscard) {
        return value.subscribe(
                item -> subscriber.accept(new Outcome.Success<>(item)),
                failure -> subscriber.accept(new Outcome.Failure<>(failure)))::dispose;
    }
}
