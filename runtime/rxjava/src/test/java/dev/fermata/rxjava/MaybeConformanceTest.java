package dev.fermata.rxjava;

import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.test.AdapterConformance;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Maybe;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;

final class MaybeConformanceTest extends AdapterConformance<Maybe<String>> {
    @Override
    protected Set<Trait> traits() {
        return Set.of(Trait.COLD, Trait.CANCELLABLE);
    }

    @Override
    protected Maybe<String> adapt(Callable<Coroutine<String>> body) {
        return RxAsync.maybe(body);
    }

    @Override
    protected Coroutine<String> awaiting(Maybe<String> value) {
        return RxAsync.from(value);
    }

    @Override
    protected Maybe<String> foreign(Consumer<Consumer<String>> start) {
        return Maybe.create(out -> start.accept(out::onSuccess));
    }

    @Override
    protected Maybe<String> behindOperators(Supplier<Maybe<String>> inner, Executor hop) {
        return Completable.create(out -> hop.execute(out::onComplete)).andThen(Maybe.defer(inner::get));
    }

    @Override
    protected Runnable subscribe(
            Maybe<String> value, Consumer<Outcome<String>> subscriber, Consumer<String> onDiscard) {
        return value.subscribe(
                item -> subscriber.accept(new Outcome.Success<>(item)),
                failure -> subscriber.accept(new Outcome.Failure<>(failure)))::dispose;
    }
}
