package dev.fermata.reactor;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.reactor.ReactorAsync.asyncMono;
import static dev.fermata.reactor.ReactorAsync.await;
import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.TimeoutError;
import java.util.List;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

/** The README's example. */
final class ReadmeTest {
    private record User(String name) {}

    private record Page(User user, List<String> orders) {}

    private interface Users {
        Mono<User> findById(String id);
    }

    private interface Orders {
        Mono<List<String>> recent(User user);
    }

    private final Users users = id -> Mono.just(new User(id));
    private final Orders orders = user -> user.name.equals("slow") ? Mono.never() : Mono.just(List.of("tea"));

    Mono<Page> page(String id) {
        return asyncMono(() -> {
            User user = await(users.findById(id));
            return new Page(user, await(orders.recent(user), ofMillis(500)));
        });
    }

    @Test
    void makesThePageOrTimesOut() {
        assertThat(page("ann").block()).isEqualTo(new Page(new User("ann"), List.of("tea")));
        assertThrows(TimeoutError.class, page("slow")::block);
    }
}
