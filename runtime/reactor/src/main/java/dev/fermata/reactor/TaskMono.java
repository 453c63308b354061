package dev.fermata.reactor;

import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.adapter.Launch;
import java.util.concurrent.Callable;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/** Runs a task for each subscriber. */
final class TaskMono<T> extends Mono<T> {
    private final Callable<Coroutine<T>> body;

    private TaskMono(Callable<Coroutine<T>> body) {
        this.body = body;
    }

    static <T> Mono<T> of(Callable<Coroutine<T>> body) {
        return onAssembly(new TaskMono<>(body));
    }

    @Override
    public void subscribe(CoreSubscriber<? super T> subscriber) {
        Context context = subscriber.currentContext();
        Run<T> run = new Run<>(subscriber);
        subscriber.onSubscribe(run);
        run.launch.start(() -> {
            TaskContext.set(context);
            return body.call();
        });
    }

    /** Its superclass holds the value until it is requested, and discards it after a cancel. */
    private static final class Run<T> extends Operators.MonoSubscriber<T, T> {
        final Launch<T> launch = new Launch<>(this::ended);

        Run(CoreSubscriber<? super T> subscriber) {
            super(subscriber);
        }

        @Override
        public void cancel() {
            super.cancel();
            launch.cancel();
        }

        private void ended(Outcome<T> outcome) {
            if (outcome instanceof Outcome.Failure<T> failure) {
                if (isCancelled()) {
                    Unwanted.failure(failure.exception(), currentContext());
                } else {
                    actual.onError(failure.exception());
                }
            } else if (outcome instanceof Outcome.Success<T> success && success.value() != null) {
                complete(success.value());
            } else if (!isCancelled()) {
                actual.onComplete();
            }
        }
    }
}
