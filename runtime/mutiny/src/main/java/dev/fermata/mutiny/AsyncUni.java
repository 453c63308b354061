package dev.fermata.mutiny;

import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.adapter.Launch;
import dev.fermata.adapter.Origin;
import dev.fermata.mutiny.internal.Work;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.smallrye.mutiny.operators.AbstractUni;
import io.smallrye.mutiny.subscription.UniSubscriber;
import io.smallrye.mutiny.subscription.UniSubscription;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Runs a task for each subscriber. An await calls the body instead. */
final class AsyncUni<T extends @Nullable Object> extends AbstractUni<T> {
    final Callable<Coroutine<T>> body;

    /** What Mutiny's interceptors have made of it. That is kept inside, so that an await still knows this for ours. */
    private final @Nullable Uni<T> intercepted;

    private final @Nullable Decorated steps;

    private AsyncUni(Callable<Coroutine<T>> body, @Nullable Uni<T> intercepted) {
        this.body = body;
        this.intercepted = intercepted;
        steps = intercepted == null ? Decorated.now() : null;
    }

    @SuppressWarnings("ReferenceEquality") // Without interceptors it is the very object.
    static <T extends @Nullable Object> Uni<T> of(Callable<Coroutine<T>> body) {
        Uni<T> plain = new AsyncUni<>(body, null);
        Uni<T> intercepted = Infrastructure.onUniCreation(plain);
        return intercepted == plain ? plain : new AsyncUni<>(body, intercepted);
    }

    @Override
    public void subscribe(UniSubscriber<? super T> subscriber) {
        if (intercepted != null) {
            AbstractUni.subscribe(intercepted, subscriber);
            return;
        }
        Work work = new Work(subscriber);
        Run<T> run = new Run<>(subscriber, work, TaskContext.originOf(work.context, steps));
        subscriber.onSubscribe(run);
        if (work.start(run::cancel)) {
            run.launch.start(body);
        }
    }

    private static final class Run<T extends @Nullable Object> implements UniSubscription {
        private final Launch<T> launch;
        private final UniSubscriber<? super T> subscriber;
        private final Work work;
        private volatile boolean cancelled;

        Run(UniSubscriber<? super T> subscriber, Work work, Origin origin) {
            this.work = work;
            this.subscriber = subscriber;
            launch = new Launch<>(origin, this::ended);
        }

        @Override
        public void cancel() {
            cancelled = true;
            work.cancelled();
            launch.cancel();
        }

        private void ended(Outcome<T> outcome) {
            try {
                signal(outcome);
            } finally {
                work.ended();
            }
        }

        private void signal(Outcome<T> outcome) {
            if (outcome instanceof Outcome.Failure<T> failure) {
                fail(failure.exception());
            } else if (!cancelled && outcome instanceof Outcome.Success<T> success) {
                subscriber.onItem(success.value());
            }
        }

        private void fail(Throwable failure) {
            if (!cancelled) {
                subscriber.onFailure(failure);
            } else if (!(failure instanceof CancellationException)) {
                // The cancel came just too late for the loop to report it.
                Infrastructure.handleDroppedException(failure);
            }
        }
    }
}
