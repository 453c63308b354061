package dev.fermata.vertx;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.*;
import static dev.fermata.vertx.VertxAsync.*;
import static java.time.Duration.ofHours;

import com.google.common.base.Throwables;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.streams.Pipe;
import io.vertx.core.streams.ReadStream;
import io.vertx.ext.web.Router;
import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A generator as the body of an HTTP message, over loopback sockets. */
final class GeneratorPipeTest extends OnVertx {
    private static final Buffer CHUNK = Buffer.buffer(new byte[64 * 1024]);

    private final AtomicInteger made = new AtomicInteger();
    private final CompletableFuture<Boolean> cleanedUp = new CompletableFuture<>();
    private final CompletableFuture<Throwable> sendFailure = new CompletableFuture<>();

    @Async
    private static ReadStream<Buffer> lines(String name, int count) {
        for (int i = 0; i < count; i++) {
            await(sleep(0));
            emit(Buffer.buffer(name + i));
        }
        return endStream();
    }

    @Async
    private ReadStream<Buffer> chunks(int count, Coroutine<?> then) {
        try {
            while (made.get() < count) {
                made.incrementAndGet();
                emit(CHUNK.copy());
            }
            await(then);
            return endStream();
        } finally {
            await(sleep(0));
            cleanedUp.complete(true);
        }
    }

    private int serveStream(Supplier<ReadStream<Buffer>> body) {
        return serve(request -> request.response().send(body.get()).onFailure(sendFailure::complete));
    }

    private HttpClient clientFor(String version) {
        return newClient(new HttpClientOptions()
                .setProtocolVersion(HttpVersion.valueOf(version))
                .setHttp2ClearTextUpgrade(false));
    }

    private HttpClientResponse paused(HttpClient with, int port) {
        return on(
                context,
                () -> with.request(HttpMethod.GET, port, LOOPBACK, "/")
                        .compose(request ->
                                request.send().map(response -> response.pause().exceptionHandler(lost -> {}))));
    }

    @Test
    void eachOfManyRequestsGetsItsOwnStream() {
        Router router = Router.router(vertx);
        router.route("/:name")
                .handler(route(routing -> from(routing.response().send(lines(routing.pathParam("name"), 3)))));
        int port = serve(router);

        List<Future<String>> replies = new ArrayList<>();
        for (char name = 'a'; name <= 'z'; name++) {
            String path = "/" + name;
            replies.add(on(context, () -> Future.succeededFuture(post(client, port, path, ""))));
        }

        for (char name = 'a'; name <= 'z'; name++) {
            assertThat(join(replies.get(name - 'a'))).isEqualTo("200 " + name + "0" + name + "1" + name + "2");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"HTTP_1_1", "HTTP_2"})
    void aSlowClientHoldsTheGeneratorBackAndGetsEverything(String version) {
        int count = 400;
        HttpClient slow = clientFor(version);
        HttpClientResponse response = paused(slow, serveStream(() -> chunks(count, done())));
        awaitStandstill();
        assertThat(made.get()).isLessThan(count);

        AtomicLong bytes = new AtomicLong();
        on(
                context,
                () -> response.handler(chunk -> bytes.addAndGet(chunk.length()))
                        .resume()
                        .end());

        assertThat(bytes.get()).isEqualTo((long) count * CHUNK.length());
        join(slow.close());
    }

    private void awaitStandstill() {
        int before;
        do {
            before = made.get();
            onEventLoop(sleepMs(20));
        } while (made.get() != before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"HTTP_1_1", "HTTP_2"})
    void aClientThatLeavesCancelsAGeneratorThatIsHeldBack(String version) {
        HttpClient leaving = clientFor(version);
        HttpClientResponse response = paused(leaving, serveStream(() -> chunks(Integer.MAX_VALUE, done())));
        awaitStandstill();

        Resets.reset(response.request());

        assertThat(cleanedUp.join()).isTrue();
        assertThat(sendFailure.join()).isNotNull();
        join(leaving.close());
    }

    @ParameterizedTest
    @ValueSource(strings = {"HTTP_1_1", "HTTP_2"})
    void aClientThatLeavesCancelsAGeneratorThatIsWaiting(String version) {
        HttpClient leaving = clientFor(version);
        HttpClientResponse response = paused(leaving, serveStream(() -> chunks(1, sleep(ofHours(1)))));

        Resets.reset(response.request());

        assertThat(cleanedUp.join()).isTrue();
        assertThat(sendFailure.join()).isNotNull();
        join(leaving.close());
    }

    @ParameterizedTest
    @ValueSource(strings = {"HTTP_1_1", "HTTP_2"})
    void aFailureHalfwayIsNoWholeResponse(String version) {
        CompletableFuture<Void> gate = new CompletableFuture<>();
        HttpClient reading = clientFor(version);
        HttpClientResponse response = paused(reading, serveStream(() -> chunks(1, from(gate))));
        Future<Buffer> body =
                on(context, () -> Future.succeededFuture(response.resume().body()));

        gate.completeExceptionally(failure);

        assertThat(sendFailure.join()).isSameInstanceAs(failure);
        assertThat(join(body.map("whole").otherwise("broken"))).isEqualTo("broken");
        join(reading.close());
    }

    @Test
    void aFailureBeforeTheFirstItemIsAnswered500() {
        int port = serveStream(() -> chunks(0, failed(failure)));

        assertThat(on(context, () -> post(client, port, "/", ""))).isEqualTo("500 ");
        assertThat(sendFailure.join()).isSameInstanceAs(failure);
    }

    @Test
    void aPipeThatDoesNotEndOnAFailureLeavesTheAnswerToItsCaller() {
        int port = serve(request -> chunks(0, failed(failure))
                .pipe()
                .endOnFailure(false)
                .to(request.response())
                .onFailure(thrown -> request.response().setStatusCode(404).end("none")));

        assertThat(on(context, () -> post(client, port, "/", ""))).isEqualTo("404 none");
    }

    @Test
    void anUploadArrivesAndOneThatFailsIsNoWholeRequest() {
        BlockingQueue<String> bodies = new LinkedBlockingQueue<>();
        CompletableFuture<Void> gate = new CompletableFuture<>();
        int port = serve(request -> {
            if (request.path().equals("/failing")) {
                gate.completeExceptionally(failure);
            }
            request.body().map(Buffer::toString).otherwise("broken").onSuccess(body -> {
                bodies.add(body);
                request.response().end();
            });
        });

        on(
                context,
                () -> client.request(HttpMethod.POST, port, LOOPBACK, "/")
                        .compose(request -> request.send(lines("a", 2))));
        Throwable thrown = onEventLoop(failureOf(async(() -> {
            HttpClientRequest request = await(client.request(HttpMethod.POST, port, LOOPBACK, "/failing"));
            return await(request.exceptionHandler(reset -> {}).send(chunks(1, from(gate))));
        })));

        assertThat(Throwables.getCausalChain(thrown)).contains(failure);
        assertThat(onEventLoop(toThread(() -> List.of(bodies.take(), bodies.take()))))
                .containsExactly("a0a1", "broken");
    }

    @Test
    void aSocketThatClosesFailsThePipeAndCancelsTheGenerator() {
        int port = join(vertx.createNetServer()
                        .connectHandler(socket -> chunks(Integer.MAX_VALUE, done())
                                .pipeTo(socket.exceptionHandler(lost -> {}))
                                .onFailure(sendFailure::complete))
                        .listen(0, LOOPBACK))
                .actualPort();

        try (Socket socket = new Socket(LOOPBACK, port)) {
            assertThat(socket.getInputStream().read()).isEqualTo(0);
        } catch (IOException unexpected) {
            throw new AssertionError(unexpected);
        }

        assertThat(cleanedUp.join()).isTrue();
        assertThat(sendFailure.join()).isNotNull();
    }

    @Test
    void closingAPipeCancelsTheGenerator() {
        Pipe<Buffer> pipe = chunks(1, sleep(ofHours(1))).pipe();
        paused(
                client,
                serve(request -> pipe.to(request.response().setChunked(true)).onFailure(sendFailure::complete)));

        context.runOnContext(nothing -> pipe.close());

        assertThat(cleanedUp.join()).isTrue();
        assertThat(sendFailure.join()).hasMessageThat().isEqualTo("Pipe closed");
    }
}
