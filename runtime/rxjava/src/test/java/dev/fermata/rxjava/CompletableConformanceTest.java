package dev.fermata.rxjava;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.annotations.Async;
import dev.fermata.test.AdapterConformance;
import io.reactivex.rxjava3.core.Completable;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;

final class CompletableConformanceTest extends AdapterConformance<CompletableConformanceTest.Job> {
    /** A Completable has no value, so that goes beside it. */
    record Job(Completable work, AtomicReference<String> value) {}

    @Override
    protected Set<Trait> traits() {
        return Set.of(Trait.COLD, Trait.CANCELLABLE);
    }

    @Override
    protected Job adapt(Callable<Coroutine<String>> body) {
        AtomicReference<String> value = new AtomicReference<>();
        return new Job(RxAsync.asyncCompletable(() -> value.set(Asyncio.await(body.call()))), value);
    }

    @Async
    @Override
    protected Coroutine<String> awaiting(Job job) {
        RxAsync.await(job.work);
        return Asyncio.result(job.value.get());
    }

    @Override
    protected Job foreign(Consumer<Consumer<String>> start) {
        AtomicReference<String> value = new AtomicReference<>();
        Completable work = Completable.create(out -> start.accept(item -> {
            value.set(item);
            out.onComplete();
        }));
        return new Job(work, value);
    }

    @Override
    protected Job behindOperators(Supplier<Job> inner, Executor hop) {
        AtomicReference<String> value = new AtomicReference<>();
        Completable deferred = Completable.defer(() -> {
            Job job = inner.get();
            return job.work.doOnComplete(() -> value.set(job.value.get()));
        });
        return new Job(Completable.create(out -> hop.execute(out::onComplete)).andThen(deferred), value);
    }

    @Override
    protected Runnable subscribe(Job job, Consumer<Outcome<String>> subscriber, Consumer<String> onDiscard) {
        return job.work.subscribe(
                () -> subscriber.accept(new Outcome.Success<>(job.value.get())),
                failure -> subscriber.accept(new Outcome.Failure<>(failure)))::dispose;
    }
}
