package dev.fermata.rules.loop;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.annotations.Async;
import dev.fermata.net.Tcp;
import dev.fermata.rules.support.Scenario;
import dev.fermata.sync.AsyncEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A loop as other threads see it. */
final class ExecutorTest extends Scenario {
    @Test
    void workQueuedBeforeTheRunIsKeptAndAFailingCallbackIsReported() {
        loop.execute(() -> log("callback"));
        loop.execute(() -> {
            throw new ArithmeticException();
        });
        CompletableFuture<String> submitted = loop.submit(valueAfter(5, "value"));
        loop.run(sleepMs(10));

        assertLog("0 callback", "0 reported ArithmeticException");
        assertThat(submitted.join()).isEqualTo("value");
        assertThrows(RejectedExecutionException.class, () -> loop.execute(() -> {}));
        assertThrows(RejectedExecutionException.class, () -> loop.submit(done()));
    }

    @Test
    void shutdownCancelsAndAwaitsEveryTask() {
        List<CompletableFuture<Void>> ending = new ArrayList<>();
        assertThrows(
                CancelledError.class,
                () -> loop.run(async(() -> {
                    createTask(tidy("other", 20));
                    createTask(after(10, () -> ending.add(loop.shutdown())));
                    await(tidy("main", 5));
                })));
        assertLog("15 main cleaned up", "30 other cleaned up");
        assertThat(ending.get(0).isDone()).isTrue();
    }

    @Test
    void shuttingDownALoopThatNeverRanSettlesWhatItAccepted() {
        CompletableFuture<String> submitted = loop.submit(valueAfter(3_600_000, "wrong"));
        loop.shutdown().join();
        assertThat(submitted.isCancelled()).isTrue();
        assertThrows(IllegalStateException.class, () -> loop.run(done()));
    }

    /** A lost wake-up hangs a thread, since each waits for its request before it makes the next. */
    @ParameterizedTest
    @ValueSource(strings = {"parked", "selecting", "hosted"})
    void manyThreadsLoseNoWakeUpAndNoAcceptedWork(String kind) throws Exception {
        ScheduledExecutorService host = Executors.newSingleThreadScheduledExecutor();
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            for (int round = 0; round < 30; round++) {
                Loop shared = kind.equals("hosted") ? Loop.on(host) : Loop.create();
                if (!kind.equals("hosted")) {
                    threads.execute(() -> assertThrows(CancelledError.class, () -> shared.run(idle(kind))));
                }
                hammerUntilShutdown(shared, threads);
            }
        } finally {
            host.shutdown();
            threads.shutdown();
        }
    }

    @Async
    private static Coroutine<Void> idle(String kind) {
        return async(() -> {
            if (kind.equals("selecting")) {
                await(Tcp.listen("127.0.0.1", 0, connection -> done()));
            }
            await(sleep(Double.POSITIVE_INFINITY));
        });
    }

    private static void hammerUntilShutdown(Loop shared, ExecutorService threads) throws Exception {
        CountDownLatch requests = new CountDownLatch(300);
        List<Future<?>> clients = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            clients.add(threads.submit(() -> assertThrows(RejectedExecutionException.class, () -> {
                while (true) {
                    request(shared);
                    requests.countDown();
                }
            })));
        }
        requests.await();
        shared.shutdown().get(60, TimeUnit.SECONDS);
        for (Future<?> client : clients) {
            client.get(60, TimeUnit.SECONDS);
        }
    }

    private static void request(Loop shared) {
        CompletableFuture.runAsync(() -> {}, shared).join();
        AsyncEvent event = new AsyncEvent();
        CompletableFuture<Void> waiter = shared.submit(event.whenSet());
        event.set();
        try {
            waiter.join();
        } catch (CancellationException cancelled) {
            assertThrows(RejectedExecutionException.class, () -> shared.submit(done()));
        }
    }
}
