package dev.fermata.reactor;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.emit;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.getEventLoop;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.waitFor;
import static dev.fermata.reactor.ReactorAsync.await;
import static dev.fermata.reactor.ReactorAsync.from;
import static dev.fermata.reactor.ReactorAsync.iterate;

import dev.fermata.Coroutine;
import dev.fermata.TaskLocal;
import dev.fermata.annotations.Async;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;

/**
 * Checks these rules.
 *
 * @see "Semantics: Each task has its own context"
 * @see "Semantics: A framework's context goes both ways"
 */
final class ContextTest extends Fixture {
    private static final Mono<String> USER =
            Mono.deferContextual(context -> Mono.just(context.getOrDefault("user", "nobody")));
    private static final ThreadLocal<String> CARRIED = new ThreadLocal<>();
    private static final int PLACES = 10;

    @BeforeAll
    static void carry() {
        TaskLocal.carry(CARRIED);
    }

    @Async
    private static Coroutine<String> lookUp() {
        await(sleep(0));
        return result(await(USER));
    }

    @Async
    private static CompletableFuture<String> lookUpEagerly() {
        return CompletableFuture.completedFuture(await(lookUp()));
    }

    @Async
    private static Mono<String> nested() {
        await(Mono.delay(Duration.ofMillis(1)));
        return USER;
    }

    @Async
    private static Flux<String> everywhere() {
        emit(await(USER));
        emit(await(createTask(lookUp())));
        for (String user : await(gather(lookUp(), from(USER)))) {
            emit(user);
        }
        emit(await(waitFor(from(nested()), LIMIT)));
        emit(await(lookUpEagerly()));
        emit(await(getEventLoop().call(lookUp())));
        for (String user : awaitEach(iterate(USER.repeat(1)))) {
            emit(user);
        }
        return USER.flux();
    }

    @Test
    void eachSubscribersContextReachesAllThatItsTasksAwaitIterateOrReturn() {
        Flux<String> shared = everywhere();
        List<List<String>> seen = Flux.range(0, 50)
                .flatMapSequential(
                        n -> shared.contextWrite(Context.of("user", "user" + n)).collectList())
                .collectList()
                .block(LIMIT);
        for (int n = 0; n < 50; n++) {
            assertThat(seen.get(n)).isEqualTo(Collections.nCopies(PLACES, "user" + n));
        }
        assertThat(shared.collectList().block(LIMIT)).isEqualTo(Collections.nCopies(PLACES, "nobody"));
    }

    @Async
    private static Mono<List<String>> overriding() {
        String inner = await(nested().contextWrite(Context.of("user", "root")));
        String ofANewSubscriber = await(nested().toFuture());
        return Mono.just(List.of(inner, ofANewSubscriber, await(USER)));
    }

    @Test
    void anInnerSubscriberHasItsOwnContext() {
        assertThat(overriding().contextWrite(Context.of("user", "bob")).block(LIMIT))
                .containsExactly("root", "nobody", "bob")
                .inOrder();
    }

    @Async
    private static Mono<String> renamed() {
        CARRIED.set(CARRIED.get() + " renamed");
        await(Mono.delay(Duration.ofMillis(1)));
        return Mono.just(CARRIED.get());
    }

    @Async
    private static Flux<String> renamedTwice() {
        for (int times = 0; times < 2; times++) {
            CARRIED.set(CARRIED.get() + " renamed");
            emit(CARRIED.get());
        }
        return Flux.empty();
    }

    @Test
    void aTaskStartsWithItsSubscribersValueAndKeepsItsOwn() {
        CARRIED.set("caller");
        Mono<String> one = renamed().doOnNext(item -> log.add(String.valueOf(CARRIED.get())));
        Flux<String> two = renamedTwice().doOnNext(item -> log.add(String.valueOf(CARRIED.get())));
        CARRIED.set("ann");
        assertThat(one.block(LIMIT)).isEqualTo("ann renamed");
        assertThat(two.collectList().block(LIMIT)).containsExactly("ann renamed", "ann renamed renamed");
        assertThat(CARRIED.get()).isEqualTo("ann");
        assertWithMessage("what the operators saw on the loop's thread")
                .that(log)
                .containsExactly("null", "null", "null");
    }

    @Test
    void anAwaitedMethodInheritsAndGivesNothingBack() {
        inTask(async(() -> {
            CARRIED.set("bob");
            assertThat(await(renamed())).isEqualTo("bob renamed");
            assertThat(CARRIED.get()).isEqualTo("bob");
        }));
    }
}
