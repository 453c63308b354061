package dev.fermata.reactor;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.race;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.toThread;
import static dev.fermata.Asyncio.waitFor;
import static dev.fermata.reactor.ReactorAsync.await;
import static dev.fermata.reactor.ReactorAsync.from;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.reactivestreams.Subscriber;
import reactor.core.CoreSubscriber;
import reactor.core.Exceptions;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Checks these rules.
 *
 * @see "Semantics: A stack trace shows the awaiting callers"
 * @see "Semantics: A value is received or discarded, once"
 * @see "Semantics: Awaiting a framework's value subscribes to it"
 */
final class AwaitMonoTest extends Fixture {
    private final IOException down = new IOException("down");

    /** Each takes another path through the adapter. */
    enum Arrival {
        AS_IT_IS,
        IN_THE_SUBSCRIPTION,
        FROM_ANOTHER_THREAD;

        <T> Mono<T> of(Mono<T> source) {
            return switch (this) {
                case AS_IT_IS -> source;
                case IN_THE_SUBSCRIPTION -> source.hide();
                case FROM_ANOTHER_THREAD -> source.hide().subscribeOn(Schedulers.parallel());
            };
        }
    }

    @Async
    private static Coroutine<String> waitOn(Mono<String> source) {
        return result(await(source));
    }

    @ParameterizedTest
    @EnumSource
    void givesTheValueOrNullOnTheTasksThread(Arrival arrival) {
        Thread mine = Thread.currentThread();
        inTask(async(() -> {
            assertThat(await(arrival.of(Mono.just("tea")))).isEqualTo("tea");
            assertThat(await(arrival.of(Mono.<String>empty()))).isNull();
            assertThat(await(from(arrival.of(Mono.just("tea"))))).isEqualTo("tea");
            assertThat(await(from(arrival.of(Mono.<String>empty())))).isNull();
            assertThat(Thread.currentThread()).isSameInstanceAs(mine);
        }));
    }

    @ParameterizedTest
    @EnumSource
    void throwsTheVeryFailure(Arrival arrival) {
        inTask(async(() -> {
            for (Throwable failure : List.of(down, new AssertionError())) {
                Mono<String> failing = arrival.of(Mono.error(failure));
                assertThat(await(failureOf(waitOn(failing)))).isSameInstanceAs(failure);
                assertThat(await(failureOf(from(failing)))).isSameInstanceAs(failure);
                assertThat(failure.getSuppressed()).isEmpty();
            }
        }));
    }

    @ParameterizedTest
    @EnumSource
    void unwrapsWhatReactorWrapped(Arrival arrival) {
        inTask(async(() -> {
            try {
                log.add(await(arrival.of(Mono.<String>error(Exceptions.propagate(down))), IOException.class));
            } catch (IOException caught) {
                log.add(caught);
            }
        }));
        assertThat(log).containsExactly(down);
    }

    @ParameterizedTest
    @EnumSource
    void theTraceShowsTheAwaitingMethod(Arrival arrival) {
        inTask(async(() -> {
            await(failureOf(waitOn(arrival.of(Mono.error(down)))));
        }));
        assertThat(Arrays.toString(down.getStackTrace())).contains("waitOn");
    }

    @Test
    void eachAwaitSubscribesAndFromWaitsToBeAwaited() {
        AtomicInteger subscriptions = new AtomicInteger();
        Mono<Integer> counted = Mono.fromSupplier(subscriptions::incrementAndGet);
        inTask(async(() -> {
            Coroutine<Integer> later = from(counted);
            assertThat(await(counted)).isEqualTo(1);
            assertThat(await(counted)).isEqualTo(2);
            assertThat(await(later)).isEqualTo(3);
        }));
    }

    @Test
    void aCancelOfTheTaskCancelsTheSubscription() {
        Puppet source = new Puppet();
        inTask(async(() -> {
            Task<String> waiter = createTask(waitOn(source));
            await(settle());
            waiter.cancel();
            assertThat(await(failureOf(waiter))).isInstanceOf(CancelledError.class);
        }));
        assertThat(source.cancels.get()).isEqualTo(1);
    }

    @Test
    void aTimeoutAFailedGatherAndALostRaceCancelTheSubscription() {
        Puppet source = new Puppet();
        inTask(async(() -> {
            assertThat(await(failureOf(waitFor(from(source), 0.001)))).isInstanceOf(TimeoutError.class);
            assertThat(await(failureOf(gather(from(source), from(Mono.error(down))))))
                    .isSameInstanceAs(down);
            assertThat(await(race(from(source), from(Mono.just("first"))))).isEqualTo("first");
        }));
        assertThat(source.cancels.get()).isEqualTo(3);
    }

    @Test
    void aSubscriptionThatComesAfterTheCancelIsCancelledUnasked() {
        AtomicReference<Subscriber<? super String>> subscriber = new AtomicReference<>();
        Mono<String> slowToStart = new Mono<>() {
            @Override
            public void subscribe(CoreSubscriber<? super String> given) {
                subscriber.set(given);
            }
        };
        inTask(async(() -> {
            await(failureOf(waitFor(from(slowToStart), 0.001)));
        }));
        Puppet subscription = new Puppet();
        subscriber.get().onSubscribe(subscription);
        assertThat(subscription.cancels.get()).isEqualTo(1);
        assertThat(subscription.requested.get()).isEqualTo(0);
    }

    @Test
    void aValueIsDiscardedOnceWhereverTheCancelFalls() {
        inTask(async(() -> {
            for (int cancelAt = 0; cancelAt < 3; cancelAt++) {
                for (boolean cancelStrikes : new boolean[] {false, true}) {
                    Puppet source = new Puppet();
                    Task<String> waiter = createTask(waitOn(source));
                    await(settle());
                    List<Runnable> steps = new ArrayList<>(
                            List.of(() -> source.subscriber.onNext("tea"), () -> source.subscriber.onComplete()));
                    steps.add(cancelAt, waiter::cancel);
                    for (int step = 0; step < steps.size(); step++) {
                        steps.get(step).run();
                        if (cancelStrikes && step == cancelAt) {
                            await(settle());
                        }
                    }
                    assertThat(await(failureOf(waiter))).isInstanceOf(CancelledError.class);
                    assertThat(drain(discarded)).containsExactly("tea");
                }
            }
        }));
    }

    @Test
    void aValueThatAGatherDropsIsDiscarded() {
        inTask(async(() -> {
            await(failureOf(gather(from(Mono.just("tea")), from(Mono.error(down)))));
        }));
        assertThat(drain(discarded)).containsExactly("tea");
    }

    @Test
    void aValueThatRacesWithACancelIsTakenOrDiscarded() {
        List<String> sent = new ArrayList<>();
        inTask(async(() -> {
            for (int round = 0; round < 500; round++) {
                String value = "value " + round;
                sent.add(value);
                Puppet source = new Puppet();
                Task<String> waiter = createTask(waitOn(source));
                await(settle());
                Task<Void> sender = createTask(toThread(() -> source.succeed(value)));
                for (int turn = 0; turn < round; turn++) {
                    await(sleep(0));
                }
                waiter.cancel();
                await(gatherSettled(waiter, sender));
                if (!waiter.isCancelled()) {
                    log.add(waiter.resultNow());
                }
            }
        }));
        log.addAll(drain(discarded));
        assertThat(log).containsExactlyElementsIn(sent);
    }

    @Test
    void aFailureAfterTheCancelGoesToReactorsHook() {
        Puppet source = new Puppet();
        inTask(async(() -> {
            await(failureOf(waitFor(from(source), 0.001)));
        }));
        source.subscriber.onError(down);
        assertThat(drain(dropped)).containsExactly(down);
    }

    @Test
    void aNullMonoFailsWithAdvice() {
        inTask(async(() -> {
            assertThat(await(failureOf(waitOn(null)))).hasMessageThat().contains("Mono.empty()");
        }));
    }
}
