package dev.fermata.mutiny.internal;

import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.infrastructure.Infrastructure;
import io.smallrye.mutiny.operators.AbstractUni;
import io.smallrye.mutiny.subscription.UniSubscriber;
import io.smallrye.mutiny.subscription.UniSubscription;
import org.jspecify.annotations.Nullable;

/**
 * One call of a Hibernate Reactive session. A cancel doesn't stop it, and its further statements would follow the rollback or
 * mix with those of the next call, or of the connection's next user. So whatever is cancelled waits for it.
 */
final class SessionCall<T> extends AbstractUni<T> {
    private final Uni<T> call;
    private final boolean isUnderWay;

    private SessionCall(Uni<T> call, boolean isUnderWay) {
        this.call = call;
        this.isUnderWay = isUnderWay;
    }

    static <T> Uni<T> wrapIfOne(Uni<T> uni) {
        boolean isUnderWay = HibernateUnis.isUnderWay(uni);
        return isUnderWay || HibernateUnis.isCall(uni) ? new SessionCall<>(uni, isUnderWay) : uni;
    }

    @Override
    public void subscribe(UniSubscriber<? super T> subscriber) {
        Run<T> run = new Run<>(subscriber);
        subscriber.onSubscribe(run);
        if (isUnderWay) {
            run.join();
        } else if (!run.start()) {
            return;
        }
        AbstractUni.subscribe(call, run);
    }

    private static final class Run<T> implements UniSubscriber<T>, UniSubscription {
        private final UniSubscriber<? super T> subscriber;
        private final Work work;

        /** If it is the rollback or the close that a cancel has started, not even a further cancel may overtake it. */
        private final Runnable afterCleanup;

        // Guarded by the lock.
        private boolean isRunning;
        private @Nullable Runnable afterCancel;

        Run(UniSubscriber<? super T> subscriber) {
            this.subscriber = subscriber;
            work = new Work(subscriber);

            Cancellers cancellers = OperatorCleanup.cancellersOf(work.context);
            afterCleanup = cancellers == null ? () -> {} : cancellers.holdFirmly();
        }

        /** If an operator is cancelled later, this call's signal still goes there. */
        boolean start() {
            boolean isWanted;
            synchronized (this) {
                isWanted = afterCancel == null;
                isRunning = isWanted;
            }
            if (isWanted && work.start(() -> {})) {
                return true;
            }
            end(() -> {});
            return false;
        }

        /** As {@link #start}, but it is waited for even after a cancel. Its signal then goes nowhere, so nothing follows it. */
        void join() {
            boolean isWanted = work.join(() -> {});
            synchronized (this) {
                isRunning = true;
                if (!isWanted && afterCancel == null) {
                    afterCancel = () -> {};
                }
            }
        }

        @Override
        public synchronized void cancel() {
            if (afterCancel == null) {
                afterCancel = isRunning ? work.cancellers().holdFirmly() : () -> {};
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
                afterCleanup.run();
            }
            return instead == null;
        }
    }
}
