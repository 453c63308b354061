package dev.fermata.vertx;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.vertx.VertxAsync.await;
import static dev.fermata.vertx.VertxAsync.from;
import static dev.fermata.vertx.VertxAsync.iterate;
import static dev.fermata.vertx.VertxAsync.route;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import io.vertx.core.AbstractVerticle;
import io.vertx.core.ThreadingModel;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import io.vertx.ext.web.handler.HttpException;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checks these rules.
 *
 * @see "Semantics: A route ends with its client"
 */
final class DrainRulesTest extends OnVertx {
    private static final String LARGE = "x".repeat(3_000_000);

    private final Router router = Router.router(vertx);

    @Async
    private static Coroutine<Void> refuse(RoutingContext routing, String how) {
        if (how.equals("late")) {
            await(sleepMs(5));
        }
        AsyncIterator<Buffer> chunks = iterate(routing.request());
        if (how.equals("next")) {
            await(chunks.next());
        } else {
            for (Buffer chunk : awaitEach(chunks)) {
                if (how.equals("throw")) {
                    throw new HttpException(413);
                }
                if (chunk.length() > 0) {
                    break;
                }
            }
        }
        routing.response().setStatusCode(413);
        if (how.equals("pass")) {
            routing.next();
            return done();
        }
        return from(routing.end());
    }

    @ParameterizedTest
    @ValueSource(strings = {"break", "throw", "late", "next", "pass"})
    void aRouteThatStopsReadingLeavesTheConnectionUsable(String how) {
        router.route()
                .handler(route(routing -> refuse(routing, how)))
                .failureHandler(routing -> routing.response().setStatusCode(413).end());
        router.route().handler(routing -> vertx.setTimer(20, id -> routing.end()));
        CompletableFuture<Void> closed = new CompletableFuture<>();
        int port = join(vertx.createHttpServer()
                        .connectionHandler(connection -> connection.closeHandler(closed::complete))
                        .requestHandler(router)
                        .listen(0, LOOPBACK))
                .actualPort();
        HttpClient single = clientWithOneConnection();
        for (String body : List.of(LARGE, LARGE, "tea")) {
            assertThat(join(post(single, port, "/", body))).isEqualTo("413 ");
        }
        assertThat(closed.isDone()).isFalse();
        join(single.close());
        closed.join();
    }

    @ParameterizedTest
    @CsvSource({"WORKER, HTTP_1_1", "WORKER, HTTP_2", "EVENT_LOOP, HTTP_2"})
    void theRestIsReadInAnyVerticleAndProtocol(ThreadingModel model, HttpVersion version) {
        router.route().handler(route(routing -> refuse(routing, "next")));
        CompletableFuture<Integer> port = new CompletableFuture<>();
        deploy(
                new AbstractVerticle() {
                    @Override
                    public void start() {
                        this.vertx
                                .createHttpServer()
                                .requestHandler(router)
                                .listen(0, LOOPBACK)
                                .onSuccess(server -> port.complete(server.actualPort()));
                    }
                },
                model);
        HttpClient caller =
                newClient(new HttpClientOptions().setProtocolVersion(version).setHttp2ClearTextUpgrade(false));
        // Too much for the socket's buffers, so the write ends only if the server reads.
        join(caller.request(HttpMethod.POST, port.join(), LOOPBACK, "/")
                .compose(request -> request.end(LARGE.repeat(5))));
        join(caller.close());
    }

    @Async
    private static Coroutine<Integer> countSlowly(AsyncIterator<Buffer> chunks) {
        int bytes = 0;
        for (Buffer chunk : awaitEach(chunks)) {
            await(sleepMs(bytes == 0 ? 50 : 0));
            bytes += chunk.length();
        }
        return result(bytes);
    }

    @Test
    void aTaskThatOutlivesTheRouteGetsTheWholeBody() {
        CompletableFuture<Task<Integer>> reader = new CompletableFuture<>();
        router.route()
                .handler(route(routing -> async(() -> {
                    reader.complete(createTask(countSlowly(iterate(routing.request()))));
                    await(routing.end());
                })));
        join(post(client, serve(router), "/", LARGE));
        Task<Integer> counting = reader.join();
        int bytes = onEventLoop(async(() -> await(counting)));
        assertThat(bytes).isEqualTo(LARGE.length());
    }

    @Test
    void aBodyThatWasDroppedFailsALaterReader() {
        CompletableFuture<AsyncIterator<Buffer>> left = new CompletableFuture<>();
        router.route().handler(route(routing -> {
            left.complete(iterate(routing.request()));
            return from(routing.end());
        }));
        int port = serve(router);
        HttpClient single = clientWithOneConnection();
        join(post(single, port, "/", LARGE));
        join(post(single, port, "/", ""));
        assertThat(onEventLoop(failureOf(countSlowly(left.join()))))
                .hasMessageThat()
                .contains("was dropped");
    }

    @Test
    void behindABodyHandlerAClientThatLeavesAfterALargeBodyCancelsTheRoute() throws IOException {
        CompletableFuture<Void> started = new CompletableFuture<>();
        CompletableFuture<Void> cancelled = new CompletableFuture<>();
        router.route().handler(BodyHandler.create(false));
        router.route()
                .handler(route(routing -> async(() -> {
                    try {
                        started.complete(null);
                        await(sleep(600.0));
                    } finally {
                        cancelled.complete(null);
                    }
                })));
        try (Socket socket = new Socket(LOOPBACK, serve(router))) {
            String head = "POST / HTTP/1.1\r\nHost: x\r\nContent-Length: " + LARGE.length() + "\r\n\r\n";
            socket.getOutputStream().write((head + LARGE).getBytes(StandardCharsets.US_ASCII));
            started.join();
        }
        cancelled.join();
    }
}
