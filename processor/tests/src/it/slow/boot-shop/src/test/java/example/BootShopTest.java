package example;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.reactor.ReactorAsync.*;
import static org.junit.jupiter.api.Assertions.assertThrows;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.fermata.TimeoutError;
import example.support.Books;
import example.support.Customers;
import example.support.ShopUnderLoad;
import io.r2dbc.pool.ConnectionPool;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.LoggerFactory;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.r2dbc.connection.R2dbcTransactionManager;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Checks these rules.
 *
 * @see "Semantics: A transaction is all or nothing"
 * @see "Semantics: A host that ends doesn't skip cleanup"
 */
@EnabledIfEnvironmentVariable(named = "POSTGRES_PORT", matches = ".+")
final class BootShopTest extends ShopUnderLoad {
    private static ConfigurableApplicationContext shop;

    @BeforeAll
    static void start() {
        Books.create();
        Books.addSlowKinds();
        shop = SpringApplication.run(Shop.class);
    }

    @AfterAll
    static void aFailureReachesTheLogAndTheShutdownLetsTasksCleanUp() {
        ListAppender<ILoggingEvent> log = new ListAppender<>();
        log.start();
        ((Logger) LoggerFactory.getLogger("dev.fermata")).addAppender(log);
        int id = newIds(1);
        shop.getBean(BackOffice.class).startBackgroundWork(id).block();

        shop.close();

        assertThat(Books.withEntry("closed")).containsExactly(id);
        assertThat(log.list.stream().map(line -> line.getThrowableProxy().getMessage()))
                .containsExactly("the printer is on fire");
    }

    @Override
    protected Customers customers() {
        return new Customers(shop.getEnvironment().getRequiredProperty("local.server.port", Integer.class));
    }

    @Override
    protected Collection<String> strangers() {
        return shop.getBean(Witness.class).strangers;
    }

    @Override
    protected int connectionsInUse() {
        return shop.getBean(ConnectionPool.class).getMetrics().orElseThrow().acquiredSize();
    }

    @Override
    protected int handlersAtWork() {
        return shop.getBean(Witness.class).atWork.get();
    }

    @Test
    void springCallsRetriesAndCachesAsyncMethods() {
        BackOffice office = shop.getBean(BackOffice.class);
        shop.publishEvent(new BackOffice.Restocked("tea"));
        Customers.waitUntil(() -> BackOffice.LOG.size() == 2);
        assertThat(BackOffice.LOG).containsExactly("opened", "restocked tea");
        assertThat(office.flaky(new AtomicInteger()).block()).isEqualTo(3);
        AtomicInteger lookUps = new AtomicInteger();
        assertThat(office.price("tea", lookUps).block()).isEqualTo(1);
        assertThat(office.price("tea", lookUps).block()).isEqualTo(1);
    }

    @Test
    void aTaskThatOutlivesItsTransactionLeaksNoConnection() {
        int id = newIds(1);
        CompletableFuture<Void> go = new CompletableFuture<>();
        shop.getBean(Transfers.class).leaveWorkBehind(id, go).block();
        go.complete(null);
        Customers.waitUntil(() -> Books.withEntry("afterwards").contains(id) && connectionsInUse() == 0);
        assertThat(Books.withEntry("afterwards")).containsExactly(id);
        assertThat(connectionsInUse()).isEqualTo(0);
    }

    @Test
    void aTimeoutEndsTheWaitForASecondConnectionAndTheOuterTransactionGoesOn() {
        ConnectionPool pool = shop.getBean(ConnectionPool.class);
        int allButOne = pool.getMetrics().orElseThrow().getMaxAllocatedSize() - 1;
        var taken = Flux.range(0, allButOne)
                .flatMap(i -> pool.create())
                .collectList()
                .block();
        int id = newIds(1);
        try {
            shop.getBean(Transfers.class).noteIfPossible(id).block(Duration.ofSeconds(30));
        } finally {
            Flux.fromIterable(taken).flatMap(connection -> connection.close()).blockLast();
        }
        Customers.waitUntil(() -> connectionsInUse() == 0);
        assertThat(connectionsInUse()).isEqualTo(0);
        assertThat(Books.withEntry("skipped")).containsExactly(id);
        assertThat(Books.withEntry("noted")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"slow-insert", "slow-commit"})
    void aCancelInAnInnerTransactionEndsThatBeforeTheOuterOne(String kind) {
        Mono<Void> work = shop.getBean(Transfers.class).noteWithOperators(newIds(1), kind);
        Mono<Void> timed = asyncMono(() -> await(work, Duration.ofMillis(300)));
        assertThrows(TimeoutError.class, asyncMono(() -> await(timed, Duration.ofMillis(400)))::block);
        Customers.waitUntil(() -> connectionsInUse() == 0);
        assertThat(connectionsInUse()).isEqualTo(0);
        assertThat(Books.openTransactions()).isEqualTo(0);
        assertThat(Books.withEntry("before " + kind)).isEmpty();
    }

    @Test
    void theTransactionManagerCanStillBeInjectedByItsClass() {
        assertThat(shop.getBean(R2dbcTransactionManager.class).getConnectionFactory())
                .isInstanceOf(ConnectionPool.class);
    }
}
