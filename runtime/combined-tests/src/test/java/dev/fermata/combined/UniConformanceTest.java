package dev.fermata.combined;

import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.mutiny.MutinyAsync;
import dev.fermata.test.AdapterConformance;
import io.smallrye.mutiny.Uni;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;

final class UniConformanceTest extends AdapterConformance<Uni<String>> {
    @Override
    protected Set<Trait> traits() {
        return Set.of(Trait.COLD, Trait.CANCELLABLE, Trait.CONTEXT);
    }

    @Override
    protected Uni<String> adapt(Callable<Coroutine<String>> body) {
        return MutinyAsync.uni(body);
    }

    @Override
    protected Coroutine<String> awaiting(Uni<String> value) {
        return MutinyAsync.from(value);
    }

    @Override
    protected Uni<String> foreign(Consumer<Consumer<String>> start) {
        return Uni.createFrom().emitter(emitter -> start.accept(emitter::complete));
    }

    @Override
    protected Uni<String> behindOperators(Supplier<Uni<String>> inner, Executor hop) {
        return Uni.join()
                .all(Uni.createFrom().voidItem().emitOn(hop).chain(inner::get))
                .andFailFast()
                .map(all -> all.get(0));
    }

    @Override
    protected Runnable subscribe(Uni<String> value, Consumer<Outcome<String>> subscriber, Consumer<String> onDiscard) {
        return value.subscribe()
                .with(
                        item -> subscriber.accept(new Outcome.Success<>(item)),
                        failure -> subscriber.accept(new Outcome.Failure<>(failure)))::cancel;
    }
}
