package dev.fermata.reactor;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.emit;
import static dev.fermata.reactor.ReactorAsync.asyncMono;
import static dev.fermata.reactor.ReactorAsync.await;
import static dev.fermata.reactor.ReactorAsync.iterate;
import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The examples of the manual's page. Each "before" must do what its "after" does. */
final class ManualTest {
    private record User(String name) {}

    private record Page(User user, List<String> orders, int points) {}

    Mono<Page> pageWithOperators(String id) {
        return findUser(id)
                .single()
                .flatMap(user -> recentOrders(user)
                        .timeout(ofMillis(500))
                        .flatMap(orders -> (orders.isEmpty() ? Mono.just(0) : points(user))
                                .map(points -> new Page(user, orders, points))));
    }

    Mono<Page> page(String id) {
        return asyncMono(() -> {
            User user = await(findUser(id).single());
            List<String> orders = await(recentOrders(user), ofMillis(500));
            return new Page(user, orders, orders.isEmpty() ? 0 : await(points(user)));
        });
    }

    @Async
    Flux<Page> pages(Flux<String> ids) {
        for (String id : awaitEach(iterate(ids))) {
            emit(await(page(id)));
        }
        return Flux.empty();
    }

    @Test
    void bothVersionsMakeTheSamePages() {
        for (Function<String, Mono<Page>> version :
                List.<Function<String, Mono<Page>>>of(this::pageWithOperators, this::page)) {
            assertThat(version.apply("ann").block()).isEqualTo(new Page(new User("ann"), List.of("tea"), 7));
            assertThat(version.apply("new").block()).isEqualTo(new Page(new User("new"), List.of(), 0));
            assertThrows(NoSuchElementException.class, () -> version.apply("").block());
        }
    }

    @Test
    void eachVersionHasItsOwnKindOfTimeout() {
        assertThat(assertThrows(RuntimeException.class, pageWithOperators("slow")::block))
                .hasCauseThat()
                .isInstanceOf(TimeoutException.class);
        assertThrows(TimeoutError.class, page("slow")::block);
    }

    @Test
    void streamsPages() {
        assertThat(pages(Flux.just("ann", "bob")).map(page -> page.user.name).toIterable())
                .containsExactly("ann", "bob")
                .inOrder();
    }

    private static Mono<User> findUser(String id) {
        return id.isEmpty() ? Mono.empty() : Mono.just(new User(id));
    }

    private static Mono<List<String>> recentOrders(User user) {
        return switch (user.name) {
            case "slow" -> Mono.never();
            case "new" -> Mono.just(List.of());
            default -> Mono.just(List.of("tea"));
        };
    }

    private static Mono<Integer> points(User user) {
        return Mono.just(user.name.length() + 4);
    }
}
