package dev.fermata.reactor.internal;

import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.reactive.TransactionContext;
import org.springframework.transaction.reactive.TransactionSynchronization;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/**
 * A reactive transaction of Spring's that has async bodies in it. Spring rolls back as soon as its subscription is cancelled,
 * and what a body then writes would be committed alone. So its end waits for the cleanup of the cancelled ones.
 */
public final class Transaction implements TransactionSynchronization {
    private final CancelledBodies cancelled;
    private volatile boolean hasEnded;

    private Transaction(CancelledBodies cancelled) {
        this.cancelled = cancelled;
    }

    /** That of a subscriber, or null if it is in none. */
    public static @Nullable Transaction in(ContextView subscribers) {
        TransactionContext spring = subscribers.getOrDefault(TransactionContext.class, null);
        Set<TransactionSynchronization> synchronizations = spring == null ? null : spring.getSynchronizations();
        if (spring == null || synchronizations == null) {
            return null;
        }
        synchronized (spring) {
            for (TransactionSynchronization known : synchronizations) {
                if (known instanceof Transaction transaction) {
                    return transaction;
                }
            }
            Transaction transaction = new Transaction(CancelledBodies.of(spring));
            synchronizations.add(transaction);
            return transaction;
        }
    }

    public Context addTo(Context context) {
        return context.put(Transaction.class, this);
    }

    /** A task may outlive the transaction that it started in. With that one's leftovers, Spring would never close a connection. */
    public static Context withoutEnded(Context context) {
        Transaction transaction = context.getOrDefault(Transaction.class, null);
        if (transaction == null || !transaction.hasEnded) {
            return context;
        }
        // The class of Spring's other key isn't public.
        return context.stream()
                .map(Map.Entry::getKey)
                .filter(key -> key instanceof Class<?> type
                        && type.getPackageName().equals(TransactionContext.class.getPackageName()))
                .reduce(context.delete(Transaction.class), Context::delete, (first, second) -> second);
    }

    /** Returns what to run after the body's cleanup. */
    public Runnable bodyCancelled(ContextView subscribers) {
        return cancelled.add(subscribers);
    }

    @Override
    public Mono<Void> beforeCompletion() {
        return Mono.deferContextual(cancelled::untilCleanedUp);
    }

    @Override
    public Mono<Void> afterCompletion(int status) {
        hasEnded = true;
        return Mono.empty();
    }
}
