package dev.fermata.reactor.internal;

import dev.fermata.adapter.Parent;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import org.springframework.transaction.ReactiveTransaction;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.reactive.GenericReactiveTransaction;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionContextManager;
import org.springframework.transaction.reactive.TransactionSynchronization;
import reactor.core.CoreSubscriber;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Operators;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * Keeps a cancel out of the middle of a transaction manager's work. One that strikes while a transaction begins would leak its
 * connection, and leave the one that it has suspended in that state. And an await goes on only when its transaction has ended.
 */
public final class SafeTransactionManager implements ReactiveTransactionManager {
    private final ReactiveTransactionManager manager;

    public SafeTransactionManager(ReactiveTransactionManager manager) {
        this.manager = manager;
    }

    @Override
    public Mono<ReactiveTransaction> getReactiveTransaction(@Nullable TransactionDefinition definition) {
        return new Mono<>() {
            @Override
            public void subscribe(CoreSubscriber<? super ReactiveTransaction> subscriber) {
                subscriber.onSubscribe(new Beginning(definition, subscriber));
            }
        };
    }

    @Override
    public Mono<Void> commit(ReactiveTransaction transaction) {
        return afterCleanup(transaction, () -> manager.commit(transaction));
    }

    @Override
    public Mono<Void> rollback(ReactiveTransaction transaction) {
        return afterCleanup(transaction, () -> manager.rollback(transaction));
    }

    /** The manager isn't even asked before that, since an inner transaction may have this one suspended meanwhile. */
    private static Mono<Void> afterCleanup(ReactiveTransaction transaction, Supplier<Mono<Void>> end) {
        return Mono.deferContextual(context -> {
            Runnable release = holdAwait(context);
            TransactionContext spring = context.getOrDefault(TransactionContext.class, null);
            Mono<Void> ending = spring == null
                    ? Mono.defer(end)
                    : CancelledBodies.of(spring)
                            .untilCleanedUp(context)
                            .then(Mono.defer(
                                    () -> OpenTransactions.of(spring).endInTurn(transaction, Mono.defer(end))));
            return ending.doOnTerminate(release).doOnCancel(release);
        });
    }

    private static void copy(TransactionContext from, TransactionContext to) {
        synchronized (to) {
            to.getResources().keySet().removeIf(key -> key != CancelledBodies.class && key != OpenTransactions.class);
            from.getResources().forEach(to.getResources()::putIfAbsent);
        }
        Set<TransactionSynchronization> synchronizations = from.getSynchronizations();
        to.setSynchronizations(synchronizations == null ? null : new LinkedHashSet<>(synchronizations));
        to.setCurrentTransactionName(from.getCurrentTransactionName());
        to.setCurrentTransactionReadOnly(from.isCurrentTransactionReadOnly());
        to.setCurrentTransactionIsolationLevel(from.getCurrentTransactionIsolationLevel());
        to.setActualTransactionActive(from.isActualTransactionActive());
    }

    private static Runnable holdAwait(ContextView context) {
        Parent await = CancelledBodies.awaitIn(context);
        return await == null ? () -> {} : await.holdFirmly();
    }

    /** It runs to its end even after a cancel, and then rolls back. */
    private final class Beginning implements Subscription {
        private final @Nullable TransactionDefinition definition;
        private final CoreSubscriber<? super ReactiveTransaction> subscriber;
        private final Context context;
        private final AtomicBoolean isStarted = new AtomicBoolean();
        private volatile boolean isCancelled;
        private volatile OpenTransactions.@Nullable Entry entry;

        Beginning(@Nullable TransactionDefinition definition, CoreSubscriber<? super ReactiveTransaction> subscriber) {
            this.definition = definition;
            this.subscriber = subscriber;
            context = subscriber.currentContext();
        }

        @Override
        public void request(long count) {
            if (isCancelled || isStarted.getAndSet(true)) {
                return;
            }
            TransactionContext spring = context.getOrDefault(TransactionContext.class, null);
            if (spring == null) {
                begin(context, () -> {});
                return;
            }
            OpenTransactions open = OpenTransactions.of(spring);
            if (spring.getSynchronizations() == null) {
                // Only code in an outer transaction needs to wait. A full pool must not hold up a timeout.
                begin(context, () -> entry = open.add(() -> {}));
            } else if (definition != null
                    && definition.getPropagationBehavior() == TransactionDefinition.PROPAGATION_REQUIRES_NEW) {
                // The outer transaction may hold the very connection that this waits for, so a cancel can't wait.
                Context aside = TransactionContextManager.getOrCreateContext()
                        .apply(TransactionContextManager.getOrCreateContextHolder()
                                .apply(Context.empty()));
                TransactionContext draft = aside.get(TransactionContext.class);
                copy(spring, draft);
                begin(context.putAll(aside.readOnly()), () -> {
                    entry = open.add(holdAwait(context));
                    copy(draft, spring);
                });
            } else {
                // It changes the outer transaction, which must not go on until that is undone.
                entry = open.add(holdAwait(context));
                begin(context, () -> {});
            }
        }

        /** @param onTaken is run if the subscriber is to get the transaction, and a cancel can't return meanwhile */
        private void begin(Context in, Runnable onTaken) {
            manager.getReactiveTransaction(definition)
                    .flatMap(transaction -> handOver(transaction, onTaken))
                    .subscribe(null, this::fail, null, in);
        }

        private Mono<Void> handOver(ReactiveTransaction transaction, Runnable onTaken) {
            if (!take(onTaken)) {
                return manager.rollback(transaction).doOnSuccess(nothing -> endEntry());
            }
            OpenTransactions.Entry own = entry;
            if (own != null && !onlyJoins(transaction)) {
                own.transaction = transaction;
            } else {
                endEntry();
            }
            // From here on, Spring's own operator sees to a cancel.
            subscriber.onNext(transaction);
            subscriber.onComplete();
            return Mono.empty();
        }

        private synchronized boolean take(Runnable onTaken) {
            if (!isCancelled) {
                onTaken.run();
            }
            return !isCancelled;
        }

        private static boolean onlyJoins(ReactiveTransaction transaction) {
            return !transaction.isNewTransaction()
                    && !(transaction instanceof GenericReactiveTransaction status && status.isNewSynchronization());
        }

        private void endEntry() {
            OpenTransactions.Entry own = entry;
            if (own != null) {
                own.end();
            }
        }

        private void fail(Throwable failure) {
            endEntry();
            if (isCancelled) {
                Operators.onErrorDropped(failure, context);
            } else {
                subscriber.onError(failure);
            }
        }

        @Override
        public synchronized void cancel() {
            isCancelled = true;
        }
    }
}
