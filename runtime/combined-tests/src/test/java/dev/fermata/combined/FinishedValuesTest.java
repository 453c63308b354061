package dev.fermata.combined;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.*;
import static dev.fermata.reactor.ReactorAsync.*;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Timeout;
import dev.fermata.annotations.Async;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * That these methods compile shows that their returns are no awaits.
 *
 * @see "Semantics: A return awaits what it is given"
 */
@SuppressWarnings("try") // A timeout needs no use of its variable.
final class FinishedValuesTest {
    private final Object monitor = new Object();

    @Async
    Mono<? extends Number> number(int kind, Integer given) {
        synchronized (monitor) {
            return switch (kind) {
                case 0 -> Mono.just(1);
                case 1 -> Mono.<Integer>just(given);
                case 2 -> Mono.justOrEmpty(given);
                default -> Mono.empty();
            };
        }
    }

    @Async
    Mono<String> caught(String given) {
        try {
            return Mono.just(await(Mono.justOrEmpty(given)));
        } catch (NullPointerException e) {
            return Mono.justOrEmpty(Optional.of("no " + e.getMessage()));
        } finally {
            await(sleep(0));
        }
    }

    @Async
    Mono<Supplier<List<String>>> function() {
        return Mono.just(List::of);
    }

    @Test
    void reactorsValues() {
        assertThat(number(0, null).block()).isEqualTo(1);
        assertThat(number(1, 2).block()).isEqualTo(2);
        assertThat(number(2, null).block()).isNull();
        assertThat(number(3, 2).block()).isNull();
        assertThat(function().block().get()).isEmpty();
    }

    @Test
    void justOfNullThrowsInsideTheBody() {
        assertThrows(NullPointerException.class, () -> number(1, null).block());
        assertThat(caught(null).block()).isEqualTo("no value");
        assertThat(caught("a").block()).isEqualTo("a");
    }

    @Async
    Mono<String> overtaken(Runnable cancel) {
        await(sleep(0));
        cancel.run();
        return Mono.just("late");
    }

    @Test
    void aValueThatACancelOvertakesIsDiscarded() throws Exception {
        CompletableFuture<String> discarded = new CompletableFuture<>();
        BaseSubscriber<String> subscriber = new BaseSubscriber<>() {};
        overtaken(subscriber::cancel)
                .doOnDiscard(String.class, discarded::complete)
                .subscribe(subscriber);
        assertThat(discarded.get(10, TimeUnit.SECONDS)).isEqualTo("late");
    }

    @Async
    Uni<String> item(int kind, String given) {
        if (kind == 0) {
            return Uni.createFrom().item(() -> "supplied");
        }
        synchronized (monitor) {
            return kind == 1 ? Uni.createFrom().item(given) : Uni.createFrom().nullItem();
        }
    }

    @Async
    Uni<Void> nothing() {
        synchronized (monitor) {
            return Uni.createFrom().voidItem();
        }
    }

    @Test
    void mutinysValues() {
        assertThat(item(0, null).await().indefinitely()).isEqualTo("supplied");
        assertThat(item(1, "a").await().indefinitely()).isEqualTo("a");
        assertThat(item(1, null).await().indefinitely()).isNull();
        assertThat(item(2, "a").await().indefinitely()).isNull();
        assertThat(nothing().await().indefinitely()).isNull();
    }

    @Async
    Future<String> succeeded(boolean hasValue) {
        synchronized (monitor) {
            return hasValue ? Future.succeededFuture("a") : Future.succeededFuture();
        }
    }

    @Test
    void vertxsValues() {
        assertThat(succeeded(true).await()).isEqualTo("a");
        assertThat(succeeded(false).await()).isNull();
    }

    @Async
    Flux<Integer> flux() {
        emit(1);
        try (var unused = Timeout.after(10)) {
            return Flux.empty();
        }
    }

    @Async
    Multi<Integer> multi() {
        emit(1);
        try (var unused = Timeout.after(10)) {
            return Multi.createFrom().empty();
        }
    }

    @Test
    void anEmptyStreamEndsAGeneratorInsideATimeout() {
        assertThat(flux().collectList().block()).containsExactly(1);
        assertThat(multi().collect().asList().await().indefinitely()).containsExactly(1);
    }
}
