package dev.fermata.grpc;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.*;
import static dev.fermata.grpc.GrpcAsync.*;

import dev.fermata.AsyncIterator;
import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.grpc.shop.Cost;
import dev.fermata.grpc.shop.Item;
import dev.fermata.grpc.shop.ShopGrpc.ShopStub;
import dev.fermata.sync.AsyncQueue;
import io.grpc.Status;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

final class CancelTest extends OnEachTransport {
    private final CompletableFuture<Void> started = new CompletableFuture<>();
    private final CompletableFuture<Void> cleanedUp = new CompletableFuture<>();

    @Async
    private <T> Coroutine<T> hang() {
        try {
            started.complete(null);
            await(sleep(3600.0));
            throw new AssertionError("Nobody cancelled it");
        } finally {
            await(sleep(0));
            cleanedUp.complete(null);
        }
    }

    @Async
    private AsyncIterator<Item> endless() {
        try {
            started.complete(null);
            while (true) {
                emit(item("tea"));
            }
        } finally {
            await(sleep(0));
            cleanedUp.complete(null);
        }
    }

    @Async
    private <T> AsyncIterator<T> silent() {
        emit(await(this.<T>hang()));
        return end();
    }

    /** In process, a direct executor runs the handler on the client's loop, whose end would cancel it a second time. */
    @Async
    private <T> Coroutine<T> thenCleanup(Coroutine<T> call) {
        try {
            return call;
        } finally {
            if (started.isDone()) {
                await(cleanedUp);
            }
        }
    }

    private void cancelOnceStarted(Coroutine<?> work) {
        run(async(() -> {
            Task<?> task = createTask(work);
            await(started);
            task.cancel();
            await(gatherSettled(task));
            assertThat(task.isCancelled()).isTrue();
            await(cleanedUp);
        }));
    }

    @Test
    void aCancelledUnaryCallCancelsItsHandler() {
        cancelOnceStarted(call(servePrice(item -> hang())::price, item("tea")));
    }

    @Test
    void aCancelledReaderCancelsTheStreamsHandler() {
        cancelOnceStarted(all(callEach(serveSearch(item -> silent())::search, item("tea"))));
    }

    @Test
    void aCancelledUploadCancelsItsHandler() {
        cancelOnceStarted(call(serveTotal(items -> hang())::total, items("tea")));
    }

    @Test
    void aCancelledConversationCancelsItsHandler() {
        cancelOnceStarted(all(callEach(serveScan(items -> silent())::scan, new AsyncQueue<Item>())));
    }

    @Test
    void aCancelledUploadWaitsForTheCleanupOfItsRequests() {
        ShopStub shop = serveTotal(items -> async(() -> cost(await(all(items)).size())));
        run(async(() -> {
            Task<Cost> task = createTask(call(shop::total, this.<Item>silent()));
            await(started);
            task.cancel();
            await(gatherSettled(task));
            assertThat(cleanedUp.isDone()).isTrue();
        }));
    }

    @Test
    void aDeadlineCancelsTheHandler() {
        ShopStub shop = servePrice(item -> hang());
        // On a busy machine, a short one may pass before the handler has started.
        for (long millis = 20; !started.isDone(); millis *= 2) {
            ShopStub hurried = shop.withDeadlineAfter(millis, TimeUnit.MILLISECONDS);
            assertThat(statusOf(thenCleanup(call(hurried::price, item("tea")))).getCode())
                    .isEqualTo(Status.Code.DEADLINE_EXCEEDED);
        }
        cleanedUp.join();
    }

    @Test
    void leavingAStreamEarlyStopsItsGenerator() {
        ShopStub shop = serveSearch(item -> endless());
        Item first = run(thenCleanup(async(() -> {
            for (Item item : awaitEach(callEach(shop::search, item("tea")))) {
                return item;
            }
            return null;
        })));
        assertThat(first).isEqualTo(item("tea"));
        assertThat(cleanedUp.isDone()).isTrue();
    }

    @Test
    void aHandlerThatEndsBeforeItsRequestsStopsThem() {
        ShopStub shop = serveTotal(items ->
                async(() -> cost(await(items.next()).orElseThrow().getName().length())));
        run(async(() -> {
            assertThat(await(call(shop::total, endless()))).isEqualTo(cost(3));
            assertThat(cleanedUp.isDone()).isTrue();
        }));
    }

    @Test
    void aTaskThatIsLeftReadingTheRequestsLearnsOfTheEnd() {
        CompletableFuture<Throwable> seen = new CompletableFuture<>();
        ShopStub shop = serveTotal(items -> async(() -> {
            var unused = createTask(async(() -> {
                try {
                    await(all(items));
                } catch (RuntimeException e) {
                    seen.complete(e);
                }
            }));
            return cost(1);
        }));
        run(async(() -> {
            assertThat(await(call(shop::total, new AsyncQueue<Item>()))).isEqualTo(cost(1));
            assertThat(await(seen)).isInstanceOf(CancellationException.class);
        }));
    }

    @Test
    void requestsAreStoppedEvenIfTheCallNeverStarts() {
        ShopStub shop = serveTotal(items -> hang());
        channels.get(0).shutdownNow();
        AtomicInteger stops = new AtomicInteger();
        AsyncIterator<Item> source = new AsyncIterator<>() {
            @Override
            public Coroutine<Optional<Item>> next() {
                return result(Optional.of(item("tea")));
            }

            @Override
            public Coroutine<Void> stop() {
                stops.incrementAndGet();
                return done();
            }
        };
        assertThat(statusOf(call(shop::total, source)).getCode()).isEqualTo(Status.Code.UNAVAILABLE);
        assertThat(stops.get()).isEqualTo(1);
    }

    @Test
    void aNextThatTimesOutLeavesTheCallRunning() {
        CompletableFuture<Void> found = new CompletableFuture<>();
        ShopStub shop = serveSearch(item -> after(found));
        run(async(() -> {
            AsyncIterator<Item> results = callEach(shop::search, item("tea"));
            try {
                await(waitForMs(results.next(), 1));
            } catch (TimeoutError e) {
                found.complete(null);
            }
            assertThat(await(all(results))).containsExactly(item("tea"));
        }));
    }

    @Async
    private static AsyncIterator<Item> after(CompletableFuture<Void> signal) {
        await(signal);
        return items("tea");
    }

    @Test
    void aServerThatShutsDownNowCancelsItsHandlers() {
        ShopStub shop = servePrice(item -> hang());
        var unused = started.thenRunAsync(servers.get(0)::shutdownNow);
        assertThat(statusOf(thenCleanup(call(shop::price, item("tea")))).getCode())
                .isAnyOf(Status.Code.UNAVAILABLE, Status.Code.CANCELLED);
    }

    @Test
    void aServerThatShutsDownLetsItsHandlersFinish() {
        ShopStub shop = servePrice(item -> async(() -> {
            await(toThread(() -> servers.get(0).shutdown()));
            return cost(1);
        }));
        assertThat(run(call(shop::price, item("tea")))).isEqualTo(cost(1));
    }

    @Test
    void aFailureOfTheCleanupIsLogged() throws InterruptedException {
        RuntimeException broken = new IllegalStateException();
        ShopStub shop = servePrice(item -> async(() -> {
            try {
                return await(this.<Cost>hang());
            } catch (CancelledError e) {
                throw broken;
            }
        }));
        cancelOnceStarted(call(shop::price, item("tea")));
        assertThat(logged.take()).isSameInstanceAs(broken);
    }

    @Test
    void manyClientsThatLeaveCancelEveryHandlerOfAChain() throws InterruptedException {
        int calls = 100;
        AtomicInteger waiting = new AtomicInteger();
        CountDownLatch cancelled = new CountDownLatch(2 * calls);
        ShopStub supplier = servePrice(item -> countCancel(cancelled, async(() -> {
            if (waiting.incrementAndGet() == calls) {
                started.complete(null);
            }
            await(sleep(3600.0));
            return cost(1);
        })));
        ShopStub shop = servePrice(item -> countCancel(cancelled, call(supplier::price, item)));
        cleanedUp.complete(null);
        cancelOnceStarted(gather(Stream.generate(() -> call(shop::price, item("tea")))
                .limit(calls)
                .toList()));
        assertThat(cancelled.await(30, TimeUnit.SECONDS)).isTrue();
    }

    @Async
    private static Coroutine<Cost> countCancel(CountDownLatch count, Coroutine<Cost> work) {
        try {
            return work;
        } catch (CancelledError e) {
            count.countDown();
            throw e;
        }
    }
}
