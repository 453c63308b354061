package dev.fermata.guide;

import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.asyncStage;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.batches;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.emit;
import static dev.fermata.Asyncio.end;
import static dev.fermata.Asyncio.endFlow;
import static dev.fermata.Asyncio.from;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.iterate;
import static dev.fermata.Asyncio.mapConcurrent;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.retry;
import static dev.fermata.Asyncio.shield;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.suspend;
import static dev.fermata.Asyncio.toThread;
import static java.time.Duration.ofDays;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;

import dev.fermata.AsyncCloseable;
import dev.fermata.AsyncIterator;
import dev.fermata.Backoff;
import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.TaskGroup;
import dev.fermata.Timeout;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.sync.AsyncQueue;
import dev.fermata.sync.AsyncSemaphore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The examples of the guide and the concepts. {@link GuideTest} runs them. */
@SuppressWarnings({"try", "UnusedVariable", "BadImport"}) // The guide imports all of Asyncio.
final class Guide {
    @Async
    Coroutine<String> brew(String drink, Duration time) throws IOException {
        await(sleep(time));
        if (drink.isEmpty()) {
            throw new IOException("nothing to brew");
        }
        return result(drink);
    }

    @Async
    Coroutine<List<String>> brewBoth() throws IOException {
        return gather(brew("tea", ofSeconds(3)), brew("coffee", ofSeconds(2)));
    }

    @Async
    Coroutine<String> brewInTime() throws IOException {
        try (var deadline = Timeout.after(ofSeconds(4))) {
            return result(await(brew("tea", ofSeconds(3))) + await(brew("coffee", ofSeconds(2))));
        } catch (TimeoutError e) {
            return result("water");
        }
    }

    @Async
    Coroutine<String> brewOnStove(Coroutine<Void> stove) throws IOException {
        try (var group = TaskGroup.open()) {
            group.createTask(stove);
            String tea = await(brew("tea", ofSeconds(3)));
            group.cancel();
            return result(tea);
        }
    }

    @Async
    Coroutine<Void> serveAll(List<String> drinks, Consumer<List<String>> waiter) {
        var backoff = Backoff.exponential(3, ofMillis(100)).upTo(ofSeconds(2)).when(e -> e instanceof IOException);
        var brewed = mapConcurrent(drinks, 2, drink -> retry(backoff, () -> brew(drink, ofSeconds(3))));
        for (List<String> tray : awaitEach(batches(brewed, 4, ofSeconds(5)))) {
            waiter.accept(tray);
        }
        return done();
    }

    @Async
    Coroutine<Void> keepWarm(List<String> log) {
        Task<Void> heater = createTask(async(() -> {
            try {
                await(sleep(ofDays(1)));
            } finally {
                await(sleep(ofSeconds(1)));
                log.add("cooled down");
            }
        }));
        await(sleep(ofMinutes(1)));
        heater.cancel();
        await(gatherSettled(heater));
        return done();
    }

    @Async
    Coroutine<String> brewWhenFree(AsyncSemaphore kettles, String drink) throws IOException {
        try (var kettle = await(kettles.acquire())) {
            return brew(drink, ofSeconds(3));
        }
    }

    @Async
    Coroutine<Void> produce(AsyncQueue<Integer> queue) {
        for (int i = 1; i <= 4; i++) {
            await(queue.put(i));
        }
        queue.close();
        return done();
    }

    @Async
    AsyncIterator<Integer> countdown(int from) {
        for (int left = from; left > 0; left--) {
            emit(left);
            await(sleep(ofSeconds(1)));
        }
        return end();
    }

    @Async
    Coroutine<Void> relay(AsyncIterator<String> events, Consumer<String> client) {
        Task<Optional<String>> next = createTask(events.next());
        try {
            while (true) {
                try {
                    Optional<String> event = await(shield(next), ofSeconds(15));
                    if (event.isEmpty()) {
                        return done();
                    }
                    client.accept(event.get());
                    next = createTask(events.next());
                } catch (TimeoutError e) {
                    if (next.isDone()) {
                        await(next); // Throws if the timeout was the stream's own.
                    }
                    client.accept("keep-alive");
                }
            }
        } finally {
            next.cancel();
            await(gatherSettled(next));
            await(events.stop());
        }
    }

    AsyncCloseable transaction(List<String> log) {
        return failure -> async(() -> {
            await(sleep(ofMillis(5)));
            log.add(failure == null ? "commit" : "roll back");
        });
    }

    CompletionStage<String> load(CompletionStage<Path> where) {
        return asyncStage(() -> {
            Path file = await(where);
            return await(toThread(() -> Files.readString(file)));
        });
    }

    interface Geocoder {
        Future<?> lookUp(String place, Consumer<String> onFound, Consumer<Throwable> onError);
    }

    Coroutine<String> locate(Geocoder geocoder, String place) {
        return suspend(continuation -> {
            Future<?> request = geocoder.lookUp(place, continuation::resume, continuation::fail);
            continuation.onCancel(() -> request.cancel(true));
        });
    }

    interface Session extends AutoCloseable {
        CompletableFuture<String> query(String sql);

        @Override
        void close();
    }

    @Async
    Coroutine<String> query(Supplier<CompletableFuture<Session>> pool, String sql) {
        try (Session session = await(from(pool.get(), Session::close), ofSeconds(2))) {
            return result(await(session.query(sql)));
        }
    }

    @Async
    Flow.Publisher<Integer> doubled(Flow.Publisher<Integer> numbers) {
        for (int number : awaitEach(iterate(numbers))) {
            emit(2 * number);
        }
        return endFlow();
    }
}
