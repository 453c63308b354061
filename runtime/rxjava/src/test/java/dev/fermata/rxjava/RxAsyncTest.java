package dev.fermata.rxjava;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.*;
import static dev.fermata.rxjava.RxAsync.*;
import static dev.fermata.test.AsyncTests.assertThrows;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;

import dev.fermata.Loop;
import dev.fermata.Task;
import dev.fermata.TaskLocal;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.test.AsyncTest;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Single;
import io.reactivex.rxjava3.core.SingleObserver;
import io.reactivex.rxjava3.disposables.Disposable;
import io.reactivex.rxjava3.plugins.RxJavaPlugins;
import io.reactivex.rxjava3.schedulers.Schedulers;
import io.reactivex.rxjava3.subjects.SingleSubject;
import io.reactivex.rxjava3.subscribers.TestSubscriber;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

final class RxAsyncTest {
    private static final TaskLocal<String> USER = new TaskLocal<>();

    private final IOException failure = new IOException();
    private final List<String> log = new CopyOnWriteArrayList<>();
    private final List<Throwable> undeliverable = new CopyOnWriteArrayList<>();

    @BeforeEach
    void collectUndeliverable() {
        RxJavaPlugins.setErrorHandler(wrapper -> undeliverable.add(wrapper.getCause()));
    }

    @AfterEach
    void resetPlugins() {
        RxJavaPlugins.reset();
        assertThat(undeliverable).isEmpty();
    }

    // The manual's example.
    Single<String> greeting(String id) {
        return asyncSingle(() -> {
            String name = await(findName(id), ofSeconds(2)); // A Maybe: null if it is empty.
            await(recordVisit(id));
            return name == null ? "Hello" : "Hello, " + name;
        });
    }

    private Maybe<String> findName(String id) {
        return switch (id) {
            case "ann" -> Maybe.just("Ann");
            case "slow" -> Maybe.<String>never().doOnDispose(() -> log.add("disposed"));
            default -> Maybe.empty();
        };
    }

    private Completable recordVisit(String id) {
        return Completable.fromAction(() -> log.add(id));
    }

    @Test
    void aBodyRunsOnceForEachObserver() {
        Single<String> greeting = greeting("ann");
        assertThat(log).isEmpty();

        assertThat(greeting.blockingGet()).isEqualTo("Hello, Ann");
        assertThat(greeting.blockingGet()).isEqualTo("Hello, Ann");
        assertThat(greeting("bob").blockingGet()).isEqualTo("Hello");
        assertThat(log).containsExactly("ann", "ann", "bob");
    }

    @AsyncTest
    void aTimeoutDisposesOfTheSubscription(Loop loop) {
        await(assertThrows(TimeoutError.class, from(greeting("slow"))));

        assertThat(loop.time()).isEqualTo(ofSeconds(2));
        assertThat(log).containsExactly("disposed");
    }

    @AsyncTest
    void eachTypeTakesATimeoutAndGoesIntoAGather() {
        await(assertThrows(TimeoutError.class, async(() -> await(Single.never(), ofSeconds(1)))));
        await(assertThrows(TimeoutError.class, async(() -> await(Completable.never(), ofSeconds(1)))));

        assertThat(await(gather(from(Single.just("a")), from(Maybe.<String>empty()), from(Completable.complete()))))
                .containsExactly("a", null, null)
                .inOrder();
    }

    @AsyncTest
    void aCheckedFailureIsThrownAsItself() {
        try {
            await(Single.error(failure), IOException.class);
        } catch (IOException caught) {
            assertThat(caught).isSameInstanceAs(failure);
            log.add("caught");
        }
        assertThat(log).containsExactly("caught");
        assertThat(await(assertThrows(IOException.class, from(Maybe.error(failure)))))
                .isSameInstanceAs(failure);
        assertThat(await(assertThrows(IOException.class, from(Completable.error(failure)))))
                .isSameInstanceAs(failure);
    }

    @Test
    void aBodysFailureReachesItsObserver() {
        Completable failing = asyncCompletable(() -> {
            await(sleep(0));
            throw failure;
        });

        failing.test().awaitDone(1, TimeUnit.MINUTES).assertError(failure);
    }

    @AsyncTest
    void nullIsAnEmptyMaybeAndNoSingleWhetherAwaitedOrSubscribedTo() {
        Single<String> single = asyncSingle(() -> null);
        Maybe<String> maybe = asyncMaybe(() -> null);

        await(assertThrows(NullPointerException.class, from(single)));
        await(assertThrows(NullPointerException.class, from(single.hide())));
        assertThat(await(maybe)).isNull();
        assertThat(await(maybe.isEmpty())).isTrue();
    }

    // Each return would be an error under synchronized if it were an await.
    @Async
    private Single<String> finishedSingle(String value) {
        synchronized (this) {
            return Single.just(value);
        }
    }

    @Async
    private Maybe<String> finishedMaybe(String value) {
        synchronized (this) {
            return value.isEmpty() ? Maybe.empty() : Maybe.just(value);
        }
    }

    @Async
    private Completable finishedCompletable() {
        synchronized (this) {
            log.add("ran");
            return Completable.complete();
        }
    }

    @Async
    private Flowable<String> finishedFlowable() {
        synchronized (this) {
            return Flowable.empty();
        }
    }

    @Test
    void finishedValuesNeedNoAwait() {
        assertThat(finishedSingle("a").blockingGet()).isEqualTo("a");
        finishedSingle(null).test().awaitDone(1, TimeUnit.MINUTES).assertError(NullPointerException.class);
        assertThat(finishedMaybe("b").blockingGet()).isEqualTo("b");
        assertThat(finishedMaybe("").blockingGet()).isNull();
        finishedCompletable().blockingAwait();
        assertThat(log).containsExactly("ran");
        assertThat(finishedFlowable().toList().blockingGet()).isEmpty();
    }

    @AsyncTest
    void aFailureAfterACancelGoesToRxJavasHandler() {
        AtomicReference<SingleObserver<? super String>> observer = new AtomicReference<>();
        Single<String> heedless = Single.unsafeCreate(given -> {
            given.onSubscribe(Disposable.empty());
            observer.set(given);
        });
        await(assertThrows(TimeoutError.class, waitFor(from(heedless), 1)));

        observer.get().onError(failure);

        assertThat(undeliverable).containsExactly(failure);
        undeliverable.clear();
    }

    @AsyncTest
    void aSubscriptionThatComesAfterACancelIsDisposedOf() {
        AtomicReference<SingleObserver<? super String>> observer = new AtomicReference<>();
        await(assertThrows(TimeoutError.class, waitFor(from(Single.<String>unsafeCreate(observer::set)), 1)));
        Disposable late = Disposable.empty();

        observer.get().onSubscribe(late);

        assertThat(late.isDisposed()).isTrue();
    }

    @AsyncTest
    void aCleanupThatFailsAfterADisposeIsReported(Loop loop) {
        List<Throwable> reported = new ArrayList<>();
        loop.setExceptionHandler(
                (source, report) -> reported.add(report.exception().orElseThrow()));
        Disposable subscription = asyncCompletable(() -> {
                    try {
                        await(sleep(ofHours(1)));
                    } finally {
                        await(Completable.error(failure));
                    }
                })
                .subscribe();
        await(sleep(1));

        subscription.dispose();

        await(sleep(1));
        assertThat(reported).containsExactly(failure);
    }

    @AsyncTest
    void anAssemblyHookSeesASubscriptionAndLeavesADirectAwaitACall() {
        RxJavaPlugins.setOnSingleAssembly(assembled -> new Single<Object>() {
            @Override
            protected void subscribeActual(SingleObserver<? super Object> observer) {
                log.add("hook");
                ((Single<?>) assembled).subscribe(observer);
            }
        });
        Single<Task<?>> whose = asyncSingle(() -> currentTask());

        assertThat(await(whose)).isSameInstanceAs(currentTask());
        assertThat(log).isEmpty();
        assertThat(await(whose.toMaybe())).isNotSameInstanceAs(currentTask());
        assertThat(log).containsExactly("hook");
    }

    @AsyncTest
    void aBodyThatOperatorsSubscribeToAtOnceHasItsAwaitersValues() {
        USER.set("ann");

        String user = await(Single.just(1).flatMap(one -> asyncSingle(() -> USER.get())));

        assertThat(user).isEqualTo("ann");
    }

    @AsyncTest
    void aBodyTakesNothingFromATaskThatOnlyCompletesASubject() {
        SingleSubject<String> gate = SingleSubject.create();
        Task<String> other = createTask(from(gate.flatMap(go -> asyncSingle(() -> "as " + USER.get()))));
        await(sleep(1));
        USER.set("ann");

        gate.onSuccess("go");

        assertThat(await(other)).isEqualTo("as null");
    }

    @Async
    private Flowable<Integer> count() {
        try {
            for (int next = 0; ; next++) {
                log.add("made " + next);
                emit(next);
            }
        } finally {
            await(sleep(1));
            log.add("cleaned up");
        }
    }

    @AsyncTest
    void aGeneratorWaitsForDemandAndCleansUpAfterACancel() {
        TestSubscriber<Integer> reader = count().test(0);
        await(sleep(1));
        assertThat(log).isEmpty();

        reader.request(2);
        await(sleep(1));
        reader.cancel();
        await(sleep(2));

        reader.assertValuesOnly(0, 1);
        assertThat(log).containsExactly("made 0", "made 1", "cleaned up").inOrder();
    }

    @AsyncTest
    void iterateRequestsNoMoreThanItsPrefetchAndCancelsWhenLeft() {
        AtomicLong requested = new AtomicLong();
        Flowable<Integer> numbers =
                Flowable.range(0, 1000).doOnRequest(requested::addAndGet).doOnCancel(() -> log.add("cancelled"));

        for (int number : awaitEach(iterate(numbers, 4))) {
            assertThat(requested.get()).isAtMost(number + 5L);
            if (number == 20) {
                break;
            }
        }

        assertThat(log).containsExactly("cancelled");
    }

    @Async
    private Flowable<String> headed(Flowable<String> rest) {
        emit("head");
        return rest;
    }

    @AsyncTest
    void aFailureComesAfterTheItemsBeforeIt() {
        Flowable<String> lines = headed(Flowable.just("a", "b").concatWith(Flowable.error(failure)));

        await(assertThrows(IOException.class, async(() -> {
            for (String line : awaitEach(iterate(lines))) {
                log.add(line);
            }
        })));

        assertThat(log).containsExactly("head", "a", "b").inOrder();
    }

    @Test
    void manyRequestsGetTheirOwnAnswersFromOtherThreads() {
        Single<List<Integer>> wrong = Flowable.range(0, 2000)
                .flatMapMaybe(number -> asyncMaybe(() -> {
                    USER.set("user " + number);
                    int echo = await(Single.just(number).subscribeOn(Schedulers.computation()));
                    return USER.get().equals("user " + echo) ? null : number;
                }))
                .toList();

        assertThat(wrong.blockingGet()).isEmpty();
    }
}
