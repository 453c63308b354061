package dev.fermata.guide;

import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.emit;
import static dev.fermata.Asyncio.end;
import static dev.fermata.Asyncio.endFlow;
import static dev.fermata.Asyncio.from;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.iterate;
import static dev.fermata.Asyncio.mayThrow;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.shield;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.suspend;
import static dev.fermata.Asyncio.toThread;
import static dev.fermata.Asyncio.waitFor;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fermata.AsyncCloseable;
import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.TaskGroup;
import dev.fermata.Timeout;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.net.Connection;
import dev.fermata.net.Server;
import dev.fermata.net.Tcp;
import dev.fermata.sync.AsyncQueue;
import dev.fermata.sync.AsyncSemaphore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** The examples of {@code docs/guide.md}. {@link GuideTest} runs them, and keeps the page equal to them. */
@SuppressWarnings({"try", "UnusedVariable", "BadImport"}) // The guide imports all of Asyncio.
final class Guide {
    @Async
    Coroutine<String> brew(String drink, double seconds) throws IOException {
        await(sleep(seconds));
        if (drink.isEmpty()) {
            throw new IOException("nothing to brew");
        }
        return result(drink);
    }

    @Async
    Coroutine<List<String>> brewBoth() throws IOException {
        return gather(brew("tea", 3), brew("coffee", 2));
    }

    @Async
    Coroutine<String> brewInTime() throws IOException {
        try (var deadline = Timeout.after(4.0)) {
            return result(await(brew("tea", 3)) + await(brew("coffee", 2)));
        } catch (TimeoutError e) {
            return result("water");
        }
    }

    @Async
    Coroutine<String> brewAll(List<String> drinks) {
        try (var group = TaskGroup.open()) {
            for (String drink : drinks) {
                group.createTask(() -> brew(drink, 1));
            }
            mayThrow(IOException.class);
        } catch (IOException e) {
            return result(e.getMessage());
        }
        return result("served");
    }

    @Async
    Coroutine<Void> keepWarm(List<String> log) {
        Task<Void> heater = createTask(async(() -> {
            try {
                await(sleep(Double.POSITIVE_INFINITY));
            } finally {
                await(sleep(1));
                log.add("cooled down");
            }
        }));
        await(sleep(60));
        heater.cancel();
        await(gatherSettled(heater));
        return done();
    }

    @Async
    Coroutine<String> brewWhenFree(AsyncSemaphore kettles, String drink) throws IOException {
        try (var kettle = await(kettles.acquire())) {
            return brew(drink, 3);
        }
    }

    @Async
    Coroutine<Integer> sumThroughQueue() {
        AsyncQueue<Integer> queue = new AsyncQueue<>(2);
        createTask(async(() -> {
            for (int i = 1; i <= 4; i++) {
                await(queue.put(i));
            }
            queue.close();
        }));
        int sum = 0;
        for (int item : awaitEach(queue)) {
            sum += item;
        }
        return result(sum);
    }

    @Async
    AsyncIterator<Integer> countdown(int from) {
        for (int left = from; left > 0; left--) {
            emit(left);
            await(sleep(1));
        }
        return end();
    }

    @Async
    Coroutine<Void> relay(AsyncIterator<String> events, Consumer<String> client) {
        Task<Optional<String>> next = createTask(events.next());
        try {
            while (true) {
                try {
                    Optional<String> event = await(waitFor(shield(next), 15));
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
            await(sleepMs(5));
            log.add(failure == null ? "commit" : "roll back");
        });
    }

    @Async
    CompletableFuture<String> load(CompletableFuture<Path> where) {
        Path file = await(where);
        return completedFuture(await(toThread(() -> Files.readString(file))));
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
        try (Session session = await(waitFor(from(pool.get(), Session::close), 2))) {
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

    @Async
    Coroutine<Void> shout(Connection peer) throws IOException {
        for (String line; (line = await(peer.readLine())) != null; ) {
            await(peer.write(line.toUpperCase(Locale.ROOT) + "\n"));
        }
        return done();
    }

    @Async
    Coroutine<String> askServer() throws IOException {
        try (Server server = await(Tcp.listen("127.0.0.1", 0, this::shout));
                Connection client = await(Tcp.connect("127.0.0.1", server.port()))) {
            await(client.write("hello\n"));
            return client.readLine();
        }
    }
}
