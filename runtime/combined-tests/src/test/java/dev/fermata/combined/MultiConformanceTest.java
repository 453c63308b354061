package dev.fermata.combined;

import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.mutiny.MutinyAsync;
import dev.fermata.test.AdapterConformance;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;

final class MultiConformanceTest extends AdapterConformance<Multi<String>> {
    @Override
    protected Set<Trait> traits() {
        return Set.of(Trait.COLD, Trait.CANCELLABLE, Trait.CONTEXT);
    }

    @Override
    protected Multi<String> adapt(Callable<Coroutine<String>> body) {
        return MutinyAsync.multi(() -> Single.emitting(body));
    }

    @Override
    protected Coroutine<String> awaiting(Multi<String> value) {
        return Single.last(MutinyAsync.iterate(value));
    }

    @Override
    protected Multi<String> foreign(Consumer<Consumer<String>> start) {
        return Uni.createFrom()
                .<String>emitter(emitter -> start.accept(emitter::complete))
                .toMulti();
    }

    @Override
    protected Multi<String> behindOperators(Supplier<Multi<String>> inner, Executor hop) {
        return Uni.createFrom().voidItem().emitOn(hop).onItem().transformToMulti(nothing -> inner.get());
    }

    @Override
    protected Runnable subscribe(
            Multi<String> value, Consumer<Outcome<String>> subscriber, Consumer<String> onDiscard) {
        return value.subscribe()
                .with(
                        item -> subscriber.accept(new Outcome.Success<>(item)),
                        failure -> subscriber.accept(new Outcome.Failure<>(failure)))::cancel;
    }
}
