package dev.fermata.combined;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.*;
import static dev.fermata.mutiny.MutinyAsync.*;
import static dev.fermata.reactor.ReactorAsync.*;
import static dev.fermata.vertx.VertxAsync.*;
import static java.time.Duration.ofSeconds;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import io.smallrye.mutiny.Uni;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Builders and combinators for each framework's own type, with all the static imports at once. */
@SuppressWarnings("WildcardImport") // As the docs have them.
final class WithoutFromTest {
    private static final List<String> RESULTS = List.of(
            "1 in time",
            "2 seconds",
            "4 [a, b]",
            "5 [1, 2]",
            "7 3",
            "9 first!",
            "10 teatea",
            "11 aatrue",
            "12 [1, 2, 3, 4]",
            "14 shielded task",
            "15 null");

    private final Loop loop = Loop.withVirtualTime();
    private final List<String> lines = new ArrayList<>();

    @Test
    void combinatorsTakeStages() {
        loop.run(async(() -> {
            log(await(stageOf(1, "in time"), ofSeconds(2)));
            log(await(waitFor(stageOf(1, "seconds"), 2)));
            log(await(gather(stageOf(2, "a"), stageOf(1, "b"))));
            log(await(gather(List.of(stageOf(1, 1), stageOf(1, 2)))));
            log(await(gatherSettled(stageOf(1, "c"), stageOf(1, "d"))).size()
                    + await(gatherSettled(List.of(stageOf(1, 1)))).size());
            log(await(race(stageOf(9, "slow"), stageOf(1, "first"))) + await(race(List.of(stageOf(1, "!")))));
            log(await(zip(stageOf(1, "tea"), stageOf(1, 2), String::repeat)));
            log(await(zip(stageOf(1, "a"), stageOf(1, 2), stageOf(1, true), (a, b, c) -> a.repeat(b) + c)));
            log(await(zip(
                    stageOf(1, 1), stageOf(1, 2), stageOf(1, 3), stageOf(1, 4), (a, b, c, d) -> List.of(a, b, c, d))));
            log(await(shield(stageOf(1, "shielded"))) + await(createTask(stageOf(1, " task"))));
            log(await(stageOf(1, null)));
        }));

        assertThat(lines).containsExactlyElementsIn(RESULTS).inOrder();
    }

    @Test
    void aTimeoutWaitsForTheCleanupOfAStagesLambda() {
        loop.run(async(() -> {
            try {
                await(asyncStage(() -> await(tidy())), ofSeconds(1));
            } catch (TimeoutError e) {
                log("timed out");
            }
            log(await(race(asyncStage(() -> await(tidy())), asyncStage(() -> await(after(1, "won"))))));
        }));

        assertThat(lines)
                .containsExactly("2 cleaned up", "2 timed out", "4 cleaned up", "4 won")
                .inOrder();
    }

    @Test
    void combinatorsTakeMonos() {
        loop.run(async(() -> {
            log(await(monoOf(1, "in time"), ofSeconds(2)));
            log(await(waitFor(monoOf(1, "seconds"), 2)));
            log(await(gather(monoOf(2, "a"), monoOf(1, "b"))));
            log(await(gather(List.of(monoOf(1, 1), monoOf(1, 2)))));
            log(await(gatherSettled(monoOf(1, "c"), monoOf(1, "d"))).size()
                    + await(gatherSettled(List.of(monoOf(1, 1)))).size());
            log(await(race(monoOf(9, "slow"), monoOf(1, "first"))) + await(race(List.of(monoOf(1, "!")))));
            log(await(zip(monoOf(1, "tea"), monoOf(1, 2), String::repeat)));
            log(await(zip(monoOf(1, "a"), monoOf(1, 2), monoOf(1, true), (a, b, c) -> a.repeat(b) + c)));
            log(await(
                    zip(monoOf(1, 1), monoOf(1, 2), monoOf(1, 3), monoOf(1, 4), (a, b, c, d) -> List.of(a, b, c, d))));
            log(await(shield(monoOf(1, "shielded"))) + await(createTask(monoOf(1, " task"))));
            log(await(monoOf(1, null)));
        }));

        assertThat(lines).containsExactlyElementsIn(RESULTS).inOrder();
    }

    @Test
    void aTimeoutWaitsForTheCleanupOfAMonosLambda() {
        loop.run(async(() -> {
            try {
                await(asyncMono(() -> await(tidy())), ofSeconds(1));
            } catch (TimeoutError e) {
                log("timed out");
            }
            log(await(race(asyncMono(() -> await(tidy())), asyncMono(() -> await(after(1, "won"))))));
        }));

        assertThat(lines)
                .containsExactly("2 cleaned up", "2 timed out", "4 cleaned up", "4 won")
                .inOrder();
    }

    @Test
    void combinatorsTakeUnis() {
        loop.run(async(() -> {
            log(await(uniOf(1, "in time"), ofSeconds(2)));
            log(await(waitFor(uniOf(1, "seconds"), 2)));
            log(await(gather(uniOf(2, "a"), uniOf(1, "b"))));
            log(await(gather(List.of(uniOf(1, 1), uniOf(1, 2)))));
            log(await(gatherSettled(uniOf(1, "c"), uniOf(1, "d"))).size()
                    + await(gatherSettled(List.of(uniOf(1, 1)))).size());
            log(await(race(uniOf(9, "slow"), uniOf(1, "first"))) + await(race(List.of(uniOf(1, "!")))));
            log(await(zip(uniOf(1, "tea"), uniOf(1, 2), String::repeat)));
            log(await(zip(uniOf(1, "a"), uniOf(1, 2), uniOf(1, true), (a, b, c) -> a.repeat(b) + c)));
            log(await(zip(uniOf(1, 1), uniOf(1, 2), uniOf(1, 3), uniOf(1, 4), (a, b, c, d) -> List.of(a, b, c, d))));
            log(await(shield(uniOf(1, "shielded"))) + await(createTask(uniOf(1, " task"))));
            log(await(uniOf(1, null)));
        }));

        assertThat(lines).containsExactlyElementsIn(RESULTS).inOrder();
    }

    @Test
    void aTimeoutWaitsForTheCleanupOfAUnisLambda() {
        loop.run(async(() -> {
            try {
                await(asyncUni(() -> await(tidy())), ofSeconds(1));
            } catch (TimeoutError e) {
                log("timed out");
            }
            log(await(race(asyncUni(() -> await(tidy())), asyncUni(() -> await(after(1, "won"))))));
        }));

        assertThat(lines)
                .containsExactly("2 cleaned up", "2 timed out", "4 cleaned up", "4 won")
                .inOrder();
    }

    @Test
    void combinatorsTakeFutures() {
        loop.run(async(() -> {
            log(await(futureOf(1, "in time"), ofSeconds(2)));
            log(await(waitFor(futureOf(1, "seconds"), 2)));
            log(await(gather(futureOf(2, "a"), futureOf(1, "b"))));
            log(await(gather(List.of(futureOf(1, 1), futureOf(1, 2)))));
            log(await(gatherSettled(futureOf(1, "c"), futureOf(1, "d"))).size()
                    + await(gatherSettled(List.of(futureOf(1, 1)))).size());
            log(await(race(futureOf(9, "slow"), futureOf(1, "first"))) + await(race(List.of(futureOf(1, "!")))));
            log(await(zip(futureOf(1, "tea"), futureOf(1, 2), String::repeat)));
            log(await(zip(futureOf(1, "a"), futureOf(1, 2), futureOf(1, true), (a, b, c) -> a.repeat(b) + c)));
            log(await(zip(
                    futureOf(1, 1),
                    futureOf(1, 2),
                    futureOf(1, 3),
                    futureOf(1, 4),
                    (a, b, c, d) -> List.of(a, b, c, d))));
            log(await(shield(futureOf(1, "shielded"))) + await(createTask(futureOf(1, " task"))));
            log(await(futureOf(1, null)));
        }));

        assertThat(lines).containsExactlyElementsIn(RESULTS).inOrder();
    }

    @Test
    void aTimeoutWaitsForTheCleanupOfAFuturesLambda() {
        loop.run(async(() -> {
            try {
                await(asyncFuture(() -> await(tidy())), ofSeconds(1));
            } catch (TimeoutError e) {
                log("timed out");
            }
            log(await(race(asyncFuture(() -> await(tidy())), asyncFuture(() -> await(after(1, "won"))))));
        }));

        assertThat(lines)
                .containsExactly("2 cleaned up", "2 timed out", "4 cleaned up", "4 won")
                .inOrder();
    }

    @Test
    void oneSubscribersCancelLeavesAFutureThatAColdLambdaSharesWithOthers() {
        loop.run(async(() -> {
            CompletableFuture<String> shared = asyncStage(() -> await(after(5, "shared")));
            Mono<String> reader = asyncMono(() -> await(shared));
            await(gatherSettled(waitFor(reader, 1)));
            log(await(reader));
        }));

        assertThat(lines).containsExactly("5 shared");
    }

    @Test
    void aBuilderWorksInsideOperatorsAndRunsForEachSubscriber() {
        AtomicInteger runs = new AtomicInteger();
        Mono<Integer> counted = asyncMono(() -> await(result(runs.incrementAndGet())));

        assertThat(Flux.just(10, 20)
                        .concatMap(n -> asyncMono(() -> n + await(counted)))
                        .collectList()
                        .block())
                .containsExactly(11, 22)
                .inOrder();
        assertThat(asyncMono(() -> null).hasElement().block()).isFalse();
    }

    private static <T> CompletableFuture<T> stageOf(int seconds, T value) {
        return asyncStage(() -> await(after(seconds, value)));
    }

    private static <T> Mono<T> monoOf(int seconds, T value) {
        return asyncMono(() -> await(after(seconds, value)));
    }

    private static <T> Uni<T> uniOf(int seconds, T value) {
        return asyncUni(() -> await(after(seconds, value)));
    }

    private static <T> Future<T> futureOf(int seconds, T value) {
        return asyncFuture(() -> await(after(seconds, value)));
    }

    @Async
    private static <T> Coroutine<T> after(int seconds, T value) {
        await(sleep(ofSeconds(seconds)));
        return result(value);
    }

    @Async
    private Coroutine<String> tidy() {
        try {
            return after(60, "late");
        } finally {
            await(sleep(ofSeconds(1)));
            log("cleaned up");
        }
    }

    private void log(Object text) {
        lines.add(loop.time().toSeconds() + " " + text);
    }
}
