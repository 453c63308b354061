package dev.fermata.mutiny.internal;

import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.smallrye.mutiny.operators.AbstractUni;
import io.smallrye.mutiny.subscription.UniSubscriber;
import io.smallrye.mutiny.subscription.UniSubscription;
import java.lang.reflect.Field;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One call of a Hibernate Reactive session. A cancel doesn't stop it, and its further statements would follow the rollback or
 * mix with those of the next call. So whatever is cancelled waits for it.
 */
final class SessionCall<T> extends AbstractUni<T> {
    /** Hibernate makes each such Uni with {@code runSubscriptionOn} and an executor of its own, or Quarkus's. */
    private static final ClassValue<Optional<Field>> EXECUTORS = new ClassValue<>() {
        @Override
        protected Optional<Field> computeValue(Class<?> uni) {
            return Stream.of(uni.getSimpleName().equals("UniRunSubscribeOn") ? uni.getDeclaredFields() : new Field[0])
                    .filter(field -> field.getType() == Executor.class && field.trySetAccessible())
                    .findFirst();
        }
    };

    private final Uni<T> call;

    private SessionCall(Uni<T> call) {
        this.call = call;
    }

    static <T> Uni<T> wrapIfOne(Uni<T> uni) {
        Field executor = EXECUTORS.get(uni.getClass()).orElse(null);
        try {
            return executor != null && executor.get(uni).getClass().getName().contains(".hibernate.reactive.")
                    ? new SessionCall<>(uni)
                    : uni;
        } catch (IllegalAccessException e) {
            throw new LinkageError("The field was made accessible", e);
        }
    }

    @Override
    public void subscribe(UniSubscriber<? super T> subscriber) {
        Run<T> run = new Run<>(subscriber);
        subscriber.onSubscribe(run);
        if (run.start()) {
            AbstractUni.subscribe(call, run);
        }
    }

    private static final class Run<T> implements UniSubscriber<T>, UniSubscription {
        private final UniSubscriber<? super T> subscriber;
        private final Work work;

        // Guarded by the lock.
        private boolean isRunning;
        private @Nullable Runnable afterCancel;

        Run(UniSubscriber<? super T> subscriber) {
            this.subscriber = subscriber;
            work = new Work(subscriber);
        }

        /** If an operator is cancelled, this call's signal still goes there, since it may be the session to close. */
        boolean start() {
            synchronized (this) {
                isRunning = afterCancel == null;
                if (!isRunning) {
                    return false;
                }
            }
            if (work.start(() -> {})) {
                return true;
            }
            end(() -> {});
            return false;
        }

        @Override
        public synchronized void cancel() {
            if (afterCancel == null) {
                afterCancel = OperatorCleanup.holding(isRunning ? AwaitContext.parentIn(work.context) : null, () -> {});
            }
        }

        @Override
        public Context context() {
            return work.context;
        }

        @Override
        public void onSubscribe(UniSubscription unused) {}

        @Override
        public void onItem(T item) {
            end(() -> subscriber.onItem(item));
        }

        @Override
        public void onFailure(Throwable failure) {
            if (!end(() -> subscriber.onFailure(failure))) {
                Infrastructure.handleDroppedException(failure);
            }
        }

        /** Returns whether the signal was sent. */
        @SuppressWarnings("CanIgnoreReturnValueSuggester")
        private boolean end(Runnable signal) {
            Runnable instead;
            synchronized (this) {
                isRunning = false;
                instead = afterCancel;
            }
            try {
                (instead == null ? signal : instead).run();
            } finally {
                work.ended();
            }
            return instead == null;
        }
    }
}
