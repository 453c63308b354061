package dev.fermata.mutiny;

import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.adapter.Launch;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.smallrye.mutiny.operators.AbstractUni;
import io.smallrye.mutiny.subscription.UniSubscriber;
import io.smallrye.mutiny.subscription.UniSubscription;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Runs a task for each subscriber. */
final class AsyncUni<T extends @Nullable Object> extends AbstractUni<T> {
    private final Callable<Coroutine<T>> body;

    AsyncUni(Callable<Coroutine<T>> body) {
        this.body = body;
    }

    @Override
    public void subscribe(UniSubscriber<? super T> subscriber) {
        Run<T> run = new Run<>(subscriber);
        subscriber.onSubscribe(run);
        run.launch.start(TaskContext.with(subscriber.context(), body));
    }

    private static final class Run<T extends @Nullable Object> implements UniSubscription {
        private final Launch<T> launch = new Launch<>(this::ended);
        private final UniSubscriber<? super T> subscriber;
        private volatile boolean cancelled;

        Run(UniSubscriber<? super T> subscriber) {
            this.subscriber = subscriber;
        }

        @Override
        public void cancel() {
            cancelled = true;
            launch.cancel();
        }

        private void ended(Outcome<T> outcome) {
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
