package dev.fermata.reactor.internal;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.transaction.ReactiveTransaction;
import org.springframework.transaction.reactive.TransactionContext;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/**
 * The transactions that have changed one {@link TransactionContext}, outermost first. They must end in the opposite order, but a
 * cancel has Spring end them all at once. The outer one would then find the inner one's connection in its place.
 */
final class OpenTransactions {
    private final List<Entry> entries = new ArrayList<>();

    private OpenTransactions() {}

    final class Entry {
        private final Sinks.Empty<Void> ended = Sinks.empty();
        private final Runnable afterEnd;

        /** Null until it has begun. */
        volatile @Nullable ReactiveTransaction transaction;

        private Entry(Runnable afterEnd) {
            this.afterEnd = afterEnd;
        }

        void end() {
            synchronized (entries) {
                entries.remove(this);
            }
            ended.tryEmitEmpty();
            afterEnd.run();
        }
    }

    static OpenTransactions of(TransactionContext spring) {
        synchronized (spring) {
            return (OpenTransactions)
                    spring.getResources().computeIfAbsent(OpenTransactions.class, key -> new OpenTransactions());
        }
    }

    Entry add(Runnable afterEnd) {
        Entry entry = new Entry(afterEnd);
        synchronized (entries) {
            entries.add(entry);
        }
        return entry;
    }

    /** Runs the transaction's commit or rollback, once those inside it have ended. */
    Mono<Void> endInTurn(ReactiveTransaction transaction, Mono<Void> end) {
        List<Entry> ownAndInner;
        synchronized (entries) {
            ownAndInner = entries.stream()
                    .dropWhile(entry -> !transaction.equals(entry.transaction))
                    .toList();
        }
        if (ownAndInner.isEmpty()) {
            return end;
        }
        Entry own = ownAndInner.get(0);
        return Mono.when(ownAndInner.stream()
                        .skip(1)
                        .map(inner -> inner.ended.asMono())
                        .toList())
                .then(end)
                .doOnTerminate(own::end)
                .doOnCancel(own::end);
    }
}
