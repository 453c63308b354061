package dev.fermata.vertx;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.run;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.waitForMs;
import static dev.fermata.vertx.VertxAsync.await;
import static dev.fermata.vertx.VertxAsync.iterate;
import static dev.fermata.vertx.VertxAsync.write;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.AsyncIterator;
import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.file.AsyncFile;
import io.vertx.core.file.OpenOptions;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpClosedException;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.streams.ReadStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checks these rules.
 *
 * @see "Semantics: Streams keep backpressure"
 */
final class ReadRulesTest extends OnVertx {
    private final Numbers numbers = new Numbers();

    /** Emits as many numbers as it has and is asked for, inside the call that lets it. */
    private static final class Numbers implements ReadStream<Integer> {
        Handler<Integer> onItem;
        Handler<Throwable> onFailure;
        Handler<Void> onEnd;
        long demand = Long.MAX_VALUE;
        int available;
        int sent;

        void offer(int count) {
            available += count;
            fetch(0);
        }

        @Override
        public Numbers fetch(long amount) {
            demand += amount;
            while (demand > 0 && sent < available) {
                demand--;
                onItem.handle(sent++);
            }
            return this;
        }

        @Override
        public Numbers pause() {
            demand = 0;
            return this;
        }

        @Override
        public Numbers resume() {
            throw new AssertionError("That gives up back-pressure");
        }

        @Override
        public Numbers handler(Handler<Integer> handler) {
            onItem = handler;
            return this;
        }

        @Override
        public Numbers exceptionHandler(Handler<Throwable> handler) {
            onFailure = handler;
            return this;
        }

        @Override
        public Numbers endHandler(Handler<Void> handler) {
            onEnd = handler;
            return this;
        }
    }

    @Async
    private static <T> Coroutine<Void> drain(AsyncIterator<T> items, Consumer<T> sink) {
        for (T item : awaitEach(items)) {
            sink.accept(item);
        }
        return done();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 32})
    void itPausesAtOnceAndNeverHoldsMoreThanThePrefetch(int prefetch) {
        onEventLoop(async(() -> {
            AsyncIterator<Integer> items = prefetch == 32 ? iterate(numbers) : iterate(numbers, prefetch);
            numbers.offer(1000);
            assertThat(numbers.sent).isEqualTo(0);
            for (int taken = 0; taken < 500; taken++) {
                assertThat(await(items.next())).hasValue(taken);
                assertThat(numbers.sent + numbers.demand).isAtMost(taken + prefetch);
            }
        }));
    }

    @Test
    void aFailureComesAfterTheItemsBeforeIt() {
        onEventLoop(async(() -> {
            AsyncIterator<Integer> items = iterate(numbers);
            numbers.offer(3);
            assertThat(await(items.next())).hasValue(0);
            numbers.onFailure.handle(failure);
            List<Integer> rest = new ArrayList<>();
            assertThat(await(failureOf(drain(items, rest::add)))).isSameInstanceAs(failure);
            assertThat(rest).containsExactly(1, 2).inOrder();
        }));
    }

    @Test
    void leavingEarlyPausesAndLosesNothing() {
        onEventLoop(async(() -> {
            AsyncIterator<Integer> items = iterate(numbers);
            numbers.offer(3);
            for (int item : awaitEach(items)) {
                if (item == 1) {
                    break;
                }
            }
            assertThat(numbers.demand).isEqualTo(0);
            numbers.offer(1);
            assertThat(await(items.next())).hasValue(2);
            assertThat(await(items.next())).hasValue(3);
            numbers.onEnd.handle(null);
            assertThat(await(items.next())).isEmpty();
        }));
    }

    @Test
    void aNextThatTimesOutOrIsOvertakenLosesNoItem() {
        onEventLoop(async(() -> {
            AsyncIterator<Integer> items = iterate(numbers);
            assertThat(await(failureOf(waitForMs(items.next(), 1)))).isInstanceOf(TimeoutError.class);
            // Enough rounds to meet those in which the reader lets other tasks run.
            for (int item = 0; item < 200; item++) {
                Task<Optional<Integer>> overtaken = createTask(items.next());
                await(sleep(0));
                numbers.offer(1);
                overtaken.cancel();
                await(failureOf(overtaken));
                await(failureOf(gather(items.next(), Asyncio.failed(failure))));
                assertThat(await(items.next())).hasValue(item);
            }
        }));
    }

    @Test
    void aTimeoutStrikesThoughItemsNeverRunOut() {
        numbers.available = Integer.MAX_VALUE;
        assertThrows(TimeoutError.class, () -> onEventLoop(waitForMs(drain(iterate(numbers), item -> {}), 20)));
        assertThat(numbers.sent).isLessThan(Integer.MAX_VALUE);
        assertThat(numbers.demand).isEqualTo(0);
    }

    @Test
    void aStreamThatBreaksTheProtocolFailsItsReader() {
        onEventLoop(async(() -> {
            AsyncIterator<Integer> items = iterate(numbers);
            numbers.onItem.handle(null);
            assertThat(await(failureOf(items.next()))).hasMessageThat().contains("emitted null");

            AsyncIterator<Integer> flooded = iterate(numbers);
            IntStream.range(0, 5000).forEach(numbers.onItem::handle);
            assertThat(await(failureOf(drain(flooded, item -> {}))))
                    .hasMessageThat()
                    .contains("must obey pause()");
        }));
        assertThrows(IllegalArgumentException.class, () -> iterate(numbers, 0));
    }

    @ParameterizedTest
    @CsvSource({"HTTP_1_1, true", "HTTP_1_1, false", "HTTP_2, true", "HTTP_2, false"})
    void aBodyArrivesWholeOnOrOffTheEventLoop(HttpVersion version, boolean readsOnEventLoop) {
        String text = IntStream.range(0, 300_000).boxed().toList().toString();
        int port = serve(request -> {
            AsyncIterator<Buffer> chunks = iterate(request);
            Coroutine<Void> echo = async(() -> {
                Buffer all = Buffer.buffer();
                await(sleepMs(5));
                await(drain(chunks, all::appendBuffer));
                await(request.response().end(all));
            });
            Future<Void> echoed = readsOnEventLoop ? VertxAsync.future(echo) : vertx.executeBlocking(() -> run(echo));
            echoed.onFailure(thrown -> request.response().end(thrown.toString()));
        });
        HttpClient caller =
                newClient(new HttpClientOptions().setProtocolVersion(version).setHttp2ClearTextUpgrade(false));
        for (String body : List.of("", "short", text)) {
            assertThat(join(post(caller, port, "/", body))).isEqualTo("200 " + body);
        }
        join(caller.close());
    }

    @Test
    void aResponseThatIsCutShortThrows() {
        int port = serve(request -> request.response()
                .setChunked(true)
                .write("a part")
                .onComplete(sent -> request.connection().close()));
        onEventLoop(async(() -> {
            HttpClientResponse response = await(
                    await(client.request(HttpMethod.GET, port, LOOPBACK, "/")).send());
            assertThat(await(failureOf(drain(iterate(response), chunk -> {})))).isInstanceOf(HttpClosedException.class);
        }));
    }

    @Test
    void aFileIsCopiedChunkByChunk(@TempDir Path folder) throws IOException {
        String text = IntStream.range(0, 100_000).boxed().toList().toString();
        Path source = Files.writeString(folder.resolve("source"), text);
        Path copy = folder.resolve("copy");
        onEventLoop(async(() -> {
            AsyncFile in = await(vertx.fileSystem().open(source.toString(), new OpenOptions()));
            AsyncFile out = await(vertx.fileSystem().open(copy.toString(), new OpenOptions()));
            for (Buffer chunk : awaitEach(iterate(in))) {
                await(write(out, chunk));
            }
            await(Future.all(in.close(), out.close()));
        }));
        assertThat(Files.readString(copy)).isEqualTo(text);
    }

    @Test
    void whatAPausedStreamHoldsComesBeforeItsFailure() {
        onEventLoop(async(() -> {
            AsyncIterator<Integer> items = iterate(numbers, 2);
            numbers.offer(40);
            assertThat(await(items.next())).hasValue(0);
            numbers.onFailure.handle(failure);
            List<Integer> rest = new ArrayList<>();
            assertThat(await(failureOf(drain(items, rest::add)))).isSameInstanceAs(failure);
            assertThat(rest).isEqualTo(IntStream.range(1, 40).boxed().toList());
        }));
    }

    @Test
    void theChunksOfAnUploadComeBeforeItsLostConnection() throws IOException {
        CompletableFuture<Void> entered = new CompletableFuture<>();
        CompletableFuture<String> seen = new CompletableFuture<>();
        int port = serve(request -> {
            AsyncIterator<Buffer> chunks = iterate(request);
            request.connection()
                    .closeHandler(closed -> VertxAsync.future(async(() -> {
                        Buffer all = Buffer.buffer();
                        Throwable thrown = await(failureOf(drain(chunks, all::appendBuffer)));
                        seen.complete(all + " " + thrown.getClass().getSimpleName());
                    })));
            entered.complete(null);
        });
        try (Socket socket = new Socket(LOOPBACK, port)) {
            String head = "POST / HTTP/1.1\r\nhost: here\r\ntransfer-encoding: chunked\r\n\r\n";
            socket.getOutputStream().write((head + "1\r\nx\r\n".repeat(4)).getBytes(StandardCharsets.US_ASCII));
            entered.join();
        }
        assertThat(seen.join()).isEqualTo("xxxx HttpClosedException");
    }

    @Test
    void theChunksOfADownloadComeBeforeItsLostConnection() {
        int port = serve(request -> {
            request.response().setChunked(true);
            IntStream.range(0, 3).forEach(i -> request.response().write("x"));
            request.response().write("x").onSuccess(sent -> request.connection().close());
        });
        onEventLoop(async(() -> {
            HttpClientRequest request = await(client.request(HttpMethod.GET, port, LOOPBACK, "/"));
            CompletableFuture<Void> closed = new CompletableFuture<>();
            request.connection().closeHandler(closed::complete);
            AsyncIterator<Buffer> chunks = iterate(await(request.send()));
            await(closed);
            Buffer all = Buffer.buffer();
            assertThat(await(failureOf(drain(chunks, all::appendBuffer)))).isInstanceOf(HttpClosedException.class);
            assertThat(all.toString()).isEqualTo("xxxx");
        }));
    }
}
