package dev.fermata.reactor;

import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.adapter.Adapters;
import dev.fermata.adapter.Launch;
import dev.fermata.adapter.Origin;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;

/** Runs a task for each subscriber. An await calls the body instead. */
final class TaskMono<T> extends Mono<T> {
    private final Callable<Coroutine<T>> body;

    /** What Reactor's assembly hooks have made of it. That is kept inside, so that an await still knows this for ours. */
    private final @Nullable Mono<T> hooked;

    private TaskMono(Callable<Coroutine<T>> body, @Nullable Mono<T> hooked) {
        this.body = body;
        this.hooked = hooked;
    }

    @SuppressWarnings("ReferenceEquality") // Without hooks it is the very object.
    static <T> Mono<T> of(Callable<Coroutine<T>> body) {
        Mono<T> plain = new TaskMono<>(body, null);
        Mono<T> hooked = onAssembly(plain);
        return hooked == plain ? plain : new TaskMono<>(body, hooked);
    }

    Coroutine<T> call() {
        return Adapters.call(body, value -> Unwanted.value(value, TaskContext.current()));
    }

    @Override
    public void subscribe(CoreSubscriber<? super T> subscriber) {
        if (hooked != null) {
            hooked.subscribe(subscriber);
            return;
        }
        Context context = subscriber.currentContext();
        Run<T> run = new Run<>(subscriber, TaskContext.originOf(context));
        subscriber.onSubscribe(run);
        run.launch.start(TaskContext.withThreadLocals(context, body));
    }

    /** The value, the request and the cancel each set a bit. Whichever completes a pair sends or discards the value. */
    private static final class Run<T> implements Subscription, Consumer<Outcome<T>> {
        private static final int REQUESTED = 1;
        private static final int HAS_VALUE = 2;
        private static final int CANCELLED = 4;

        @SuppressWarnings("rawtypes")
        private static final AtomicIntegerFieldUpdater<Run> EVENTS =
                AtomicIntegerFieldUpdater.newUpdater(Run.class, "events");

        final Launch<T> launch;
        private final CoreSubscriber<? super T> subscriber;
        private volatile int events;
        private @Nullable T value;

        Run(CoreSubscriber<? super T> subscriber, Origin origin) {
            this.subscriber = subscriber;
            launch = new Launch<>(origin, this);
        }

        @Override
        public void request(long count) {
            if (Operators.validate(count) && note(REQUESTED) == HAS_VALUE) {
                send();
            }
        }

        @Override
        public void cancel() {
            if (note(CANCELLED) == HAS_VALUE) {
                Unwanted.value(take(), subscriber.currentContext());
            }
            launch.cancel();
        }

        @Override
        public void accept(Outcome<T> outcome) {
            if (outcome instanceof Outcome.Success<T> success && success.value() != null) {
                value = success.value();
                int before = note(HAS_VALUE);
                if (before == REQUESTED) {
                    send();
                } else if (before != 0) {
                    Unwanted.value(take(), subscriber.currentContext());
                }
            } else if (outcome instanceof Outcome.Failure<T> failure) {
                if (events >= CANCELLED) {
                    Unwanted.failure(failure.exception(), subscriber.currentContext());
                } else {
                    subscriber.onError(failure.exception());
                }
            } else if (events < CANCELLED) {
                subscriber.onComplete();
            }
        }

        private void send() {
            subscriber.onNext(take());
            subscriber.onComplete();
        }

        private T take() {
            T taken = requireNonNull(value);
            value = null;
            return taken;
        }

        /** Returns the events that came before it. */
        private int note(int event) {
            int before;
            do {
                before = events;
            } while (!EVENTS.compareAndSet(this, before, before | event));
            return before;
        }
    }
}
