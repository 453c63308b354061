package dev.fermata.combined;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.*;
import static dev.fermata.mutiny.MutinyAsync.*;
import static dev.fermata.reactor.ReactorAsync.*;

import dev.fermata.Loop;
import dev.fermata.annotations.Async;
import dev.fermata.reactor.internal.SafeTransactionManager;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.springframework.transaction.ReactiveTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.reactive.AbstractReactiveTransactionManager;
import org.springframework.transaction.reactive.GenericReactiveTransaction;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import org.springframework.transaction.reactive.TransactionalOperator;
import reactor.core.publisher.Mono;

/**
 * The order of a cancelled transaction's steps, at each moment. The shops of the integration tests have a real
 * database.
 *
 * @see "Semantics: A transaction is all or nothing"
 */
final class SpringTransactionsTest {
    private final List<String> log = new ArrayList<>();

    @SuppressWarnings("serial")
    private final class Manager extends AbstractReactiveTransactionManager {
        @Override
        protected Object doGetTransaction(TransactionSynchronizationManager resources) {
            return new Object();
        }

        @Override
        protected Mono<Void> doBegin(
                TransactionSynchronizationManager resources, Object transaction, TransactionDefinition definition) {
            log.add("begin");
            return Mono.fromFuture(later(), true);
        }

        @Override
        protected Mono<Void> doCommit(TransactionSynchronizationManager resources, GenericReactiveTransaction status) {
            return Mono.fromRunnable(() -> log.add("commit"));
        }

        @Override
        protected Mono<Void> doRollback(
                TransactionSynchronizationManager resources, GenericReactiveTransaction status) {
            return Mono.fromFuture(later(), true).doOnSuccess(nothing -> log.add("rollback"));
        }
    }

    @Async
    private static CompletableFuture<Void> later() {
        await(sleepMs(10));
        return CompletableFuture.completedFuture(null);
    }

    @Async
    private Mono<Void> work() {
        try {
            log.add("write");
            await(sleep(60));
            return Mono.empty();
        } finally {
            await(sleepMs(10));
            log.add("undo");
        }
    }

    private void timeOut(ReactiveTransactionManager manager, long ms) {
        Loop.withVirtualTime().run(async(() -> {
            await(gatherSettled(
                    waitForMs(from(TransactionalOperator.create(manager).transactional(work())), ms)));
            log.add("timed out");
            await(sleep(1));
        }));
    }

    @Test
    void theRollbackWaitsForTheCleanup() {
        timeOut(new Manager(), 15);
        assertThat(log)
                .containsExactly("begin", "write", "undo", "timed out", "rollback")
                .inOrder();
    }

    @Test
    void underBootTheAwaitAlsoWaitsForTheRollback() {
        timeOut(new SafeTransactionManager(new Manager()), 15);
        assertThat(log)
                .containsExactly("begin", "write", "undo", "rollback", "timed out")
                .inOrder();
    }

    @Test
    void underBootATransactionThatIsCancelledAsItBeginsIsRolledBack() {
        timeOut(new SafeTransactionManager(new Manager()), 5);
        assertThat(log).containsExactly("begin", "timed out", "rollback").inOrder();
    }
}
