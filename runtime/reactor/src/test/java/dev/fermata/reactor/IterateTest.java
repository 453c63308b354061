package dev.fermata.reactor;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.waitFor;
import static dev.fermata.reactor.ReactorAsync.await;
import static dev.fermata.reactor.ReactorAsync.iterate;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Publisher;
import reactor.core.Exceptions;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/**
 * Checks these rules.
 *
 * @see "Semantics: Streams keep backpressure"
 */
final class IterateTest extends Fixture {
    private final Puppet source = new Puppet();

    @Test
    void itSubscribesAtTheFirstNextAndStaysWithinThePrefetch() {
        AtomicInteger requested = new AtomicInteger();
        Flux<Integer> watched = Flux.range(1, 1_000)
                .doOnRequest(count -> requested.addAndGet(Math.toIntExact(count)))
                .hide();
        @SuppressWarnings("UnnecessaryMethodReference")
        Publisher<Integer> notAFlux = watched::subscribe;
        inTask(async(() -> {
            AsyncIterator<Integer> items = iterate(notAFlux);
            await(settle());
            assertThat(requested.get()).isEqualTo(0);
            int taken = 0;
            for (int item : awaitEach(items)) {
                assertThat(item).isEqualTo(++taken);
                assertThat(requested.get() - taken).isAtMost(32);
            }
            assertThat(taken).isEqualTo(1_000);
        }));
    }

    @Test
    void itemsFromAnotherThreadComeInOrderOnTheTasks() {
        Thread mine = Thread.currentThread();
        inTask(async(() -> {
            int next = 0;
            for (int item : awaitEach(iterate(Flux.range(0, 5_000).publishOn(Schedulers.parallel()), 5))) {
                assertThat(item).isEqualTo(next++);
                assertThat(Thread.currentThread()).isSameInstanceAs(mine);
            }
            assertThat(next).isEqualTo(5_000);
        }));
    }

    @Test
    void theItemsComeBeforeTheUnwrappedFailure() {
        IOException down = new IOException("down");
        inTask(async(() -> {
            try {
                for (int item :
                        awaitEach(iterate(Flux.just(1, 2).concatWith(Flux.error(Exceptions.propagate(down)))))) {
                    log.add(item);
                }
            } catch (Exception failure) {
                log.add(failure);
            }
        }));
        assertThat(log).containsExactly(1, 2, down).inOrder();
    }

    @Test
    void leavingEarlyCancelsAndDiscardsTheBufferedAndTheLate() {
        inTask(async(() -> {
            loop.execute(() -> List.of("a", "b", "c").forEach(source.subscriber::onNext));
            for (String item : awaitEach(iterate(source))) {
                log.add(item);
                if (item.equals("a")) {
                    break;
                }
            }
            source.subscriber.onNext("late");
        }));
        assertThat(log).containsExactly("a");
        assertThat(source.cancels.get()).isEqualTo(1);
        assertThat(drain(discarded)).containsExactly("b", "c", "late").inOrder();
    }

    @Test
    void itSurvivesANextThatTimesOut() {
        inTask(async(() -> {
            AsyncIterator<String> items = iterate(source);
            assertThat(await(failureOf(waitFor(items.next(), 0.001)))).isInstanceOf(TimeoutError.class);
            source.succeed("tea");
            assertThat(await(items.next())).hasValue("tea");
            assertThat(await(items.next())).isEmpty();
        }));
        assertThat(source.cancels.get()).isEqualTo(0);
    }

    @Async
    private static Coroutine<Void> readAll(Flux<Integer> ones) {
        for (int item : awaitEach(iterate(ones))) {
            assertThat(item).isEqualTo(1);
        }
        return done();
    }

    @Test
    void anEndlessFluxLetsATimeoutStrike() {
        Flux<Integer> endless = Flux.<Integer>generate(sink -> sink.next(1)).doOnCancel(() -> log.add("cancelled"));
        loop.run(async(() -> {
            assertThat(await(failureOf(waitFor(readAll(endless), 0.02)))).isInstanceOf(TimeoutError.class);
        }));
        assertThat(log).containsExactly("cancelled");
    }

    @Test
    void thePrefetchMustBePositive() {
        assertThrows(IllegalArgumentException.class, () -> iterate(source, 0));
    }
}
