package dev.fermata.reactor;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.currentTask;
import static dev.fermata.Asyncio.emit;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.waitFor;
import static dev.fermata.reactor.ReactorAsync.await;
import static dev.fermata.reactor.ReactorAsync.from;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/**
 * Checks these rules.
 *
 * @see "Semantics: Streams keep backpressure"
 * @see "Semantics: A returned publisher is cold"
 */
final class FluxMethodTest extends Fixture {
    private final IOException down = new IOException("down");
    private final Reader reader = new Reader();

    @Async
    private Flux<Integer> numbers() {
        try {
            for (int number = 1; number > 0; number++) {
                log.add(number);
                emit(number);
            }
            return Flux.empty();
        } finally {
            await(sleep(0));
            log.add("cleaned");
        }
    }

    @Test
    void itRunsOnlyForDemandAndCleansUpWithNone() {
        inTask(async(() -> {
            numbers().subscribe(reader);
            await(settle());
            assertThat(log).isEmpty();
            reader.request(2);
            await(settle());
            assertThat(log).containsExactly(1, 2).inOrder();
            reader.cancel();
            await(settle());
            assertThat(log).containsExactly(1, 2, "cleaned").inOrder();
        }));
        assertThat(reader.signals).containsExactly(1, 2).inOrder();
    }

    @Async
    private static Flux<Integer> countDown(int left, Flux<Integer> rest) {
        while (left > 0) {
            emit(left--);
        }
        return rest;
    }

    @Test
    void eachSubscriptionStartsAfreshAndGoesOnWithTheReturnedFlux() {
        Flux<Integer> launch = countDown(2, Flux.just(0, -1).publishOn(Schedulers.parallel()));
        assertThat(launch.repeat(1).collectList().block(LIMIT))
                .containsExactly(2, 1, 0, -1, 2, 1, 0, -1)
                .inOrder();
    }

    @Test
    void aFailureComesAfterTheItems() {
        inTask(async(() -> {
            countDown(2, Flux.error(down)).subscribe(reader);
            reader.requestUnbounded();
            await(settle());
        }));
        assertThat(reader.signals).containsExactly(2, 1, down).inOrder();
    }

    @Test
    void aCancelReachesTheReturnedFlux() {
        inTask(async(() -> {
            countDown(0, Flux.<Integer>never().doOnCancel(() -> log.add("cancelled")))
                    .subscribe(reader);
            reader.request(1);
            await(settle());
            reader.cancel();
            await(settle());
            assertThat(log).containsExactly("cancelled");
        }));
    }

    @Async
    private static Flux<String> cancelsItself() {
        currentTask().cancel();
        return Flux.never();
    }

    @Test
    void aCancelFromElsewhereIsACancellationException() {
        assertThrows(CancellationException.class, () -> cancelsItself().blockLast(LIMIT));
    }

    @Async
    private Flux<String> emitsAfterTheCancel() {
        reader.cancel();
        emit("late");
        return Flux.empty();
    }

    @Test
    void anItemAfterTheCancelIsDiscarded() {
        inTask(async(() -> {
            emitsAfterTheCancel().doOnDiscard(Object.class, discarded::add).subscribe(reader);
            reader.request(1);
            await(settle());
        }));
        assertThat(reader.signals).isEmpty();
        assertThat(drain(discarded)).containsExactly("late");
    }

    @Async
    private static Flux<Integer> endless() {
        while (true) {
            emit(1);
        }
    }

    @Test
    void endlessDemandLetsATimeoutStrike() {
        loop.run(async(() -> {
            assertThat(await(failureOf(waitFor(from(endless().last()), 0.02)))).isInstanceOf(TimeoutError.class);
        }));
    }

    @Test
    void operatorsOnOtherThreadsGetEveryItemInOrder() {
        List<Integer> items = countDown(5_000, Flux.empty())
                .publishOn(Schedulers.parallel(), 7)
                .collectList()
                .block(LIMIT);
        assertThat(items).hasSize(5_000);
        assertThat(items).isInStrictOrder(Collections.reverseOrder());
    }
}
