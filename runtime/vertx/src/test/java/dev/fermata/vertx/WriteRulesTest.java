package dev.fermata.vertx;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.waitFor;
import static dev.fermata.Asyncio.waitForMs;
import static dev.fermata.vertx.VertxAsync.await;
import static dev.fermata.vertx.VertxAsync.write;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.Task;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.net.NetSocket;
import io.vertx.core.streams.WriteStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checks these rules.
 *
 * @see "Semantics: Streams keep backpressure"
 * @see "Semantics: Vert.x loses nothing"
 */
final class WriteRulesTest extends OnVertx {
    private static final int CHUNK = 65_536;

    /** Far more than the kernel's buffers hold. */
    private static final int CHUNKS = 1000;

    private final Sink sink = new Sink();
    private final AtomicInteger written = new AtomicInteger();
    private final CompletableFuture<Void> full = new CompletableFuture<>();
    private final Promise<Void> writer = Promise.promise();

    /** A stream that has only its handlers to tell of room and of failure. */
    private static final class Sink implements WriteStream<String> {
        final List<String> items = new ArrayList<>();
        Future<Void> outcome = Future.succeededFuture();
        boolean full;
        Handler<Void> onDrain;
        Handler<Throwable> onFailure;

        @Override
        public Future<Void> write(String item) {
            items.add(item);
            return outcome;
        }

        @Override
        public boolean writeQueueFull() {
            return full;
        }

        @Override
        public Sink drainHandler(Handler<Void> handler) {
            onDrain = handler;
            return this;
        }

        @Override
        public Sink exceptionHandler(Handler<Throwable> handler) {
            onFailure = handler;
            return this;
        }

        @Override
        public Sink setWriteQueueMaxSize(int size) {
            return this;
        }

        @Override
        public Future<Void> end() {
            return outcome;
        }
    }

    @Async
    private Future<Void> flood(NetSocket peer) {
        for (; written.get() < CHUNKS; written.incrementAndGet()) {
            Task<Void> writing = createTask(write(peer, Buffer.buffer(new byte[CHUNK])));
            await(sleep(0));
            if (!writing.isDone() && peer.writeQueueFull()) {
                full.complete(null);
            }
            await(writing);
            assertThat(peer.writeQueueFull()).isFalse();
        }
        return peer.end();
    }

    private Socket connectToFlood() throws IOException {
        int port = join(vertx.createNetServer()
                        .connectHandler(peer -> flood(peer.exceptionHandler(reset -> {}))
                                .onSuccess(writer::complete)
                                .onFailure(writer::fail))
                        .listen(0, LOOPBACK))
                .actualPort();
        return new Socket(LOOPBACK, port);
    }

    @Test
    void aSlowReaderHoldsTheWriterBack() throws IOException {
        try (Socket socket = connectToFlood()) {
            full.join();
            assertThat(written.get()).isLessThan(CHUNKS);
            assertThat(socket.getInputStream().transferTo(OutputStream.nullOutputStream()))
                    .isEqualTo((long) CHUNK * CHUNKS);
        }
        join(writer.future());
    }

    @Test
    void aSocketThatClosesFailsTheWriter() throws IOException {
        Socket socket = connectToFlood();
        full.join();
        socket.close();
        // Vert.x reports whichever it meets first: the failed write, or the close, which may have no message.
        Exception thrown = assertThrows(Exception.class, () -> join(writer.future()));
        assertThat(thrown.toString()).containsMatch("(?i)closed|reset|broken pipe");
    }

    @Test
    void allWritersWaitUntilTheStreamDrains() {
        sink.full = true;
        Loop.withVirtualTime().run(async(() -> {
            Task<?> both = createTask(gather(write(sink, "a"), write(sink, "b")));
            assertThat(await(failureOf(waitFor(write(sink, "timed out"), 1)))).isInstanceOf(TimeoutError.class);
            assertThat(both.isDone()).isFalse();
            sink.full = false;
            sink.onDrain.handle(null);
            await(both);
        }));
        assertThat(sink.items).containsExactly("a", "b", "timed out");
    }

    @Test
    void aFailureReachesAllWhoWait() {
        sink.full = true;
        Loop.withVirtualTime().run(async(() -> {
            Task<List<Throwable>> both = createTask(gather(failureOf(write(sink, "a")), failureOf(write(sink, "b"))));
            await(sleep(1));
            sink.onFailure.handle(failure);
            assertThat(await(both)).containsExactly(failure, failure);
        }));
    }

    @Test
    void aWriteThatFailsIsThrownByItselfOrTheNext() {
        onEventLoop(async(() -> {
            sink.outcome = Future.failedFuture(failure);
            assertThat(await(failureOf(write(sink, "at once")))).isSameInstanceAs(failure);

            Promise<Void> later = Promise.promise();
            sink.outcome = later.future();
            await(write(sink, "later"));
            later.fail(failure);
            assertThat(await(failureOf(write(sink, "refused")))).isSameInstanceAs(failure);
        }));
        assertThat(sink.items).containsExactly("at once", "later");
    }

    @Test
    void aTimeoutStrikesThoughTheStreamIsNeverFull() {
        Coroutine<Void> endless = async(() -> {
            while (!sink.full) {
                await(write(sink, "item"));
                sink.items.clear();
            }
        });
        assertThrows(TimeoutError.class, () -> onEventLoop(waitForMs(endless, 20)));
    }

    /** Writes twice, fails both writes afterwards, and returns what the loop reports. */
    private List<Throwable> reportsIfFollowedBy(Coroutine<?> rest) {
        List<Throwable> reported = new ArrayList<>();
        Loop loop = Loop.withVirtualTime();
        loop.setExceptionHandler(
                (own, report) -> reported.add(report.exception().orElseThrow()));
        Promise<Void> later = Promise.promise();
        sink.outcome = later.future();
        loop.run(async(() -> {
            await(write(sink, "first"));
            await(write(sink, "last"));
            later.fail(failure);
            await(rest);
        }));
        return reported;
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 600})
    void theFailureOfTheLastWriteIsReportedOnce(int seconds) {
        assertThat(reportsIfFollowedBy(sleep(seconds))).containsExactly(failure);
    }

    @Test
    void aFailureThatTheNextWriteThrowsIsNotReported() {
        assertThat(reportsIfFollowedBy(async(() -> {
                    await(sleep(0.5));
                    assertThat(await(failureOf(write(sink, "next")))).isSameInstanceAs(failure);
                })))
                .isEmpty();
    }

    @Test
    void aWriteThatFailsAfterItsLoopHasEndedIsReported() {
        List<Throwable> reported = new ArrayList<>();
        Loop loop = Loop.create();
        loop.setExceptionHandler(
                (own, report) -> reported.add(report.exception().orElseThrow()));
        Promise<Void> later = Promise.promise();
        sink.outcome = later.future();
        loop.run(write(sink, "last"));
        later.fail(failure);
        assertThat(reported).containsExactly(failure);
    }
}
