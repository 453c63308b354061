package dev.fermata.combined;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.*;
import static dev.fermata.Asyncio.await;
import static dev.fermata.mutiny.MutinyAsync.await;
import static dev.fermata.reactor.ReactorAsync.await;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.mutiny.MutinyAsync;
import dev.fermata.reactor.ReactorAsync;
import dev.fermata.test.World;
import io.smallrye.mutiny.Uni;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Services with a planted bug, over fakes that answer at once. Each public method is one, and with {@code fixed} its own twin. */
public final class ServiceBugs {
    private final World world;
    private final boolean fixed;
    private final List<String> rows = new ArrayList<>();
    private int stock = 1;
    private int holders;
    private Instant leasedUntil = Instant.EPOCH;

    ServiceBugs(World world, boolean fixed) {
        this.world = world;
        this.fixed = fixed;
    }

    /** With a unique key, in the twin. */
    private boolean insert(String row) {
        return !(fixed && rows.contains(row)) && rows.add(row);
    }

    @Async
    private Coroutine<Void> twiceMakesOneRow(Coroutine<?> first, Coroutine<?> second) {
        await(gather(first, second));
        assertThat(rows).hasSize(1);
        return done();
    }

    @Async
    private Mono<Boolean> monoSignUp() {
        return await(Mono.just(rows.contains("ann"))) ? Mono.just(false) : Mono.fromSupplier(() -> insert("ann"));
    }

    public Coroutine<?> monoCheckThenAct() {
        return twiceMakesOneRow(ReactorAsync.from(monoSignUp()), ReactorAsync.from(monoSignUp()));
    }

    @Async
    private Uni<Boolean> uniExists() {
        return Uni.createFrom().item(rows.contains("ann"));
    }

    @Async
    private Uni<Boolean> uniSignUp() {
        return Uni.createFrom()
                .item(!await(uniExists()) && await(Uni.createFrom().item(() -> insert("ann"))));
    }

    public Coroutine<?> uniCheckThenActOverAnAsyncFake() {
        return twiceMakesOneRow(MutinyAsync.from(uniSignUp()), MutinyAsync.from(uniSignUp()));
    }

    @Async
    private Mono<String> find() {
        return Flux.fromIterable(List.copyOf(rows)).single();
    }

    @Async
    private Mono<Boolean> findOrCreate() {
        try {
            return Mono.just(await(find()).isEmpty());
        } catch (NoSuchElementException none) {
            return Mono.just(insert("ann"));
        }
    }

    public Coroutine<?> monoCreateAfterNotFound() {
        return twiceMakesOneRow(ReactorAsync.from(findOrCreate()), ReactorAsync.from(findOrCreate()));
    }

    @Async
    private Mono<Void> monoOrder() {
        boolean isPlaced = false;
        try {
            await(Mono.just(stock--));
            isPlaced = insert("order");
        } finally {
            stock += fixed && !isPlaced ? 1 : 0;
        }
        return Mono.empty();
    }

    @Async
    private Coroutine<Void> aCancelLosesNoStock(Coroutine<?> order) {
        await(world.cancelAnywhere(order));
        assertThat(stock + rows.size()).isEqualTo(1);
        return done();
    }

    public Coroutine<?> monoCancelLeakBehindOperators() {
        return aCancelLosesNoStock(
                ReactorAsync.from(monoOrder().thenReturn("ok").map(String::length)));
    }

    @Async
    private Uni<Void> uniOrder() {
        boolean isPlaced = false;
        try {
            await(Uni.createFrom().item(stock--));
            isPlaced = insert("order");
        } finally {
            stock += fixed && !isPlaced ? 1 : 0;
        }
        return Uni.createFrom().voidItem();
    }

    public Coroutine<?> uniCancelLeakInAnAwaitedTask() {
        return aCancelLosesNoStock(async(() -> await(createTask(MutinyAsync.from(uniOrder())))));
    }

    /** The first answer may be too slow. */
    @Async
    private Coroutine<String> charge() {
        insert("charge");
        await(sleep(stock-- > 0 && world.random().nextBoolean() ? 3 : 1));
        return result("paid");
    }

    @Async
    public Coroutine<?> monoChargedTwiceBehindATimeout() {
        await(ReactorAsync.mono(this::charge).timeout(ofSeconds(2)).retry(1));
        assertThat(rows).hasSize(1);
        return done();
    }

    @Async
    public Coroutine<?> uniChargedTwiceBehindATimeout() {
        await(MutinyAsync.uni(this::charge)
                .ifNoItem()
                .after(ofSeconds(2))
                .fail()
                .onFailure()
                .retry()
                .atMost(1));
        assertThat(rows).hasSize(1);
        return done();
    }

    @Async
    private Mono<Void> holdLease() {
        while (Instant.now().isBefore(leasedUntil)) {
            await(Mono.delay(ofSeconds(20)));
        }
        leasedUntil = Instant.now().plusSeconds(fixed ? 90 : 30);
        holders++;
        await(Mono.delay(ofMillis(50_500)));
        holders--;
        leasedUntil = Instant.EPOCH;
        return Mono.empty();
    }

    public Coroutine<?> monoLeaseThatRunsOut() {
        world.always("one holder", () -> holders <= 1);
        return ReactorAsync.from(Mono.when(holdLease(), holdLease()));
    }
}
