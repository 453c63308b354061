package dev.fermata.guava;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.util.concurrent.Futures.immediateFuture;
import static com.google.common.util.concurrent.Futures.immediateVoidFuture;
import static com.google.common.util.concurrent.MoreExecutors.directExecutor;
import static dev.fermata.Asyncio.*;
import static dev.fermata.guava.GuavaAsync.*;
import static dev.fermata.test.AsyncTests.assertThrows;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;

import com.google.common.util.concurrent.AbstractFuture;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import com.google.common.util.concurrent.ListeningExecutorService;
import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.SettableFuture;
import dev.fermata.Loop;
import dev.fermata.Promise;
import dev.fermata.Task;
import dev.fermata.TaskLocal;
import dev.fermata.TimeoutError;
import dev.fermata.adapter.Adapters;
import dev.fermata.annotations.Async;
import dev.fermata.test.AsyncTest;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

final class GuavaAsyncTest {
    private static final TaskLocal<String> USER = new TaskLocal<>();

    private final IOException failure = new IOException();
    private final List<String> log = new CopyOnWriteArrayList<>();
    private final List<Throwable> reported = new CopyOnWriteArrayList<>();
    private final Call price = new Call();
    private final Call shipping = new Call();

    /** As the future of a gRPC call, it stops the work only for {@code cancel(true)}. */
    private static final class Call extends AbstractFuture<Integer> {
        boolean isStopped;
        int listeners;

        void answer(int value) {
            set(value);
        }

        void fail(Throwable failure) {
            setException(failure);
        }

        @Override
        protected void interruptTask() {
            isStopped = true;
        }

        @Override
        public void addListener(Runnable listener, Executor executor) {
            listeners++;
            super.addListener(listener, executor);
        }
    }

    // The manual's example.
    @Async
    ListenableFuture<Integer> total(String item) {
        int price = await(cachedPrice(item)); // Others may hold it, so a cancel leaves it alone.
        int shipping = await(owned(quoteShipping(item)), ofSeconds(30)); // The timeout stops the call.
        return immediateFuture(price + shipping);
    }

    ListenableFuture<Integer> cachedPrice(String item) {
        return price;
    }

    ListenableFuture<Integer> quoteShipping(String item) {
        return shipping;
    }

    @Test
    void aMethodAwaitsFuturesAndReturnsOne() throws Exception {
        ListenableFuture<Integer> total = total("tea");
        price.answer(3);
        assertThat(total.isDone()).isFalse();
        shipping.answer(4);

        assertThat(total.get()).isEqualTo(7);
    }

    @AsyncTest
    void aTimeoutStopsAnOwnedCall(Loop loop) {
        price.answer(3);

        await(assertThrows(TimeoutError.class, from(total("tea"))));

        assertThat(loop.time()).isEqualTo(ofSeconds(30));
        assertThat(shipping.isStopped).isTrue();
    }

    @AsyncTest
    void aCancelLeavesASharedFutureAlone() {
        ListenableFuture<Integer> total = total("tea");
        await(sleep(1));

        total.cancel(true);
        await(sleep(1));
        price.answer(3);
        await(sleep(1));

        assertThat(await(price)).isEqualTo(3);
        assertThat(shipping.listeners).isEqualTo(0);
    }

    @AsyncTest
    void anOwnedFutureIsLeftToAnotherAwait() {
        Task<Integer> other = createTask(from(price));
        await(assertThrows(TimeoutError.class, waitFor(owned(price), 1)));

        price.answer(3);

        assertThat(await(other)).isEqualTo(3);
    }

    @AsyncTest
    void onlyAWaitForAFutureCanOwnOne() {
        await(assertThrows(IllegalArgumentException.class, async(() -> await(Adapters.owned(result(1))))));
    }

    @Test
    void anOwnedCallOnAnExecutorIsInterrupted() throws Exception {
        ListeningExecutorService pool = MoreExecutors.listeningDecorator(Executors.newSingleThreadExecutor());
        CountDownLatch started = new CountDownLatch(1);
        Callable<Boolean> blocked = () -> {
            started.countDown();
            return new CountDownLatch(1).await(1, TimeUnit.HOURS);
        };
        ListenableFuture<Boolean> waiting = asyncListenable(() -> await(owned(pool.submit(blocked))));
        started.await();

        waiting.cancel(false);

        assertThat(pool.submit(() -> "free again").get()).isEqualTo("free again");
        pool.shutdown();
    }

    @Async
    private ListenableFuture<Void> tidy() {
        try {
            await(sleep(ofHours(1)));
            return immediateVoidFuture();
        } finally {
            await(sleep(1));
            log.add("cleaned up");
        }
    }

    @AsyncTest
    void aMethodsFutureIsOwnedOnlyIfNobodyElseHoldsIt(Loop loop) {
        await(assertThrows(TimeoutError.class, async(() -> await(tidy(), ofSeconds(5)))));
        assertThat(log).containsExactly("cleaned up");
        assertThat(loop.time()).isEqualTo(ofSeconds(6));

        ListenableFuture<Void> held = tidy();
        await(assertThrows(TimeoutError.class, async(() -> await(held, ofSeconds(5)))));
        assertThat(held.isDone()).isFalse();
        await(held);
    }

    @AsyncTest
    void abandonedWaitsShareOneListenerAndTheOthersResumeInOrder() {
        List<Task<Boolean>> waiters = new ArrayList<>();
        for (int round = 0; round < 1000; round++) {
            await(assertThrows(TimeoutError.class, waitFor(from(price), 1)));
            if (round % 400 == 0) {
                String name = "waiter " + round;
                waiters.add(createTask(async(() -> log.add(await(price) + " for " + name))));
            }
        }

        price.answer(3);
        await(gather(waiters));

        assertThat(price.listeners).isEqualTo(1);
        assertThat(log)
                .containsExactly("3 for waiter 0", "3 for waiter 400", "3 for waiter 800")
                .inOrder();
    }

    @AsyncTest
    void aFailureIsThrownAsItselfAndACancelledFutureCancelsTheMethods() {
        price.fail(failure);
        try {
            await(total("tea"), IOException.class);
        } catch (IOException caught) {
            assertThat(caught).isSameInstanceAs(failure);
            log.add("caught");
        }
        assertThat(log).containsExactly("caught");

        ListenableFuture<Object> cancelled = asyncListenable(() -> await(Futures.immediateCancelledFuture()));
        await(assertThrows(CancellationException.class, from(cancelled)));
        assertThat(cancelled.isCancelled()).isTrue();
    }

    @AsyncTest
    void aLateValueIsReleased() {
        await(assertThrows(TimeoutError.class, waitFor(from(price, late -> log.add("released " + late)), 1)));

        price.answer(3);
        await(sleep(1));

        assertThat(log).containsExactly("released 3");
    }

    @Test
    void aFailureIsReportedOnlyIfNobodyGetsIt() {
        Loop loop = Loop.withVirtualTime();
        loop.setExceptionHandler(
                (source, report) -> reported.add(report.exception().orElseThrow()));

        loop.run(async(() -> {
            ListenableFuture<Integer> abandoned = failLater(failure);
            ListenableFuture<Integer> readLater = failLater(new IOException("read later"));
            ListenableFuture<Integer> caught =
                    Futures.catching(failLater(new IOException("caught")), IOException.class, e -> 0, directExecutor());
            await(assertThrows(TimeoutError.class, waitFor(from(abandoned), 1)));
            await(sleep(10));
            assertThat(abandoned.isDone()).isTrue();
            assertThat(await(caught)).isEqualTo(0);
            assertThat(readLater.isDone()).isTrue();
            await(assertThrows(IOException.class, from(readLater)));
        }));

        assertThat(reported).containsExactly(failure);
    }

    @Test
    void aFailureInTheLoopsLastTurnIsReportedToo() {
        Loop loop = Loop.withVirtualTime();
        loop.setExceptionHandler(
                (source, report) -> reported.add(report.exception().orElseThrow()));

        loop.run(async(() -> {
            Promise<Boolean> failing = new Promise<>();
            var unused = asyncListenable(() -> {
                failing.complete(true);
                await(failed(failure));
            });
            await(failing);
        }));

        assertThat(reported).containsExactly(failure);
    }

    @Async
    private static ListenableFuture<Integer> failLater(Throwable failure) {
        await(sleep(5));
        return Futures.immediateFailedFuture(failure);
    }

    @AsyncTest
    void getIsRefusedOnTheLoop() {
        ListenableFuture<Void> pending = tidy();
        Callable<Void> blocking = pending::get;

        IllegalStateException refusal = await(assertThrows(IllegalStateException.class, async(() -> blocking.call())));

        assertThat(refusal).hasMessageThat().contains("await(future)");
        await(pending);
    }

    @AsyncTest
    void aListenersMethodTakesNothingFromTheTaskThatCompletesTheFuture() {
        ListenableFuture<String> later =
                Futures.transformAsync(price, value -> asyncListenable(() -> "as " + USER.get()), directExecutor());
        USER.set("ann");

        price.answer(3);

        assertThat(await(later)).isEqualTo("as null");
        ListenableFuture<String> own =
                Futures.transformAsync(price, value -> asyncListenable(() -> USER.get()), directExecutor());
        assertThat(await(own)).isEqualTo("ann");
    }

    @Test
    void waitersOnManyThreadsAllGetAValueThatRacesWithThem() throws Exception {
        for (int round = 0; round < 1000; round++) {
            SettableFuture<Integer> shared = SettableFuture.create();
            List<ListenableFuture<Integer>> waiters = new ArrayList<>();
            for (int i = 0; i < 4; i++) {
                waiters.add(asyncListenable(() -> await(shared)));
            }
            shared.set(round);

            assertThat(Futures.allAsList(waiters).get()).containsExactly(round, round, round, round);
        }
    }
}
