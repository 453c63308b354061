package dev.fermata.vertx;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.vertx.VertxAsync.await;
import static dev.fermata.vertx.VertxAsync.from;
import static dev.fermata.vertx.VertxAsync.iterate;
import static dev.fermata.vertx.VertxAsync.route;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import io.vertx.core.AbstractVerticle;
import io.vertx.core.Future;
import io.vertx.core.ThreadingModel;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.BodyHandler;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checks these rules.
 *
 * @see "Semantics: Vert.x loses nothing"
 * @see "Semantics: A route ends with its client"
 */
final class RequestBodyRulesTest extends OnVertx {
    private static final List<String> BODIES = List.of("", "tea", "0123456789".repeat(100_000));

    private final Router router = Router.router(vertx);

    private void addCheck() {
        router.route()
                .handler(route(routing -> async(() -> {
                    await(sleepMs(20));
                    routing.next();
                })));
    }

    private void assertEchoes() {
        int port = serve(router);
        HttpClient second = newClient(
                new HttpClientOptions().setProtocolVersion(HttpVersion.HTTP_2).setHttp2ClearTextUpgrade(false));
        for (HttpClient caller : List.of(client, second)) {
            for (String body : BODIES) {
                assertThat(join(post(caller, port, "/", body))).isEqualTo("200 " + body);
            }
        }
        join(second.close());
    }

    @Async
    private static Coroutine<Void> echoLate(RoutingContext routing, String how) {
        await(sleepMs(20));
        HttpServerRequest request = routing.request();
        Buffer body = Buffer.buffer();
        switch (how) {
            case "body" -> body.appendBuffer(await(request.body()));
            case "iterate" -> {
                for (Buffer chunk : awaitEach(iterate(request))) {
                    body.appendBuffer(chunk);
                }
            }
            case "pipe" -> {
                var pipe = request.pipe();
                await(routing.vertx().timer(5));
                return from(pipe.to(routing.response().setChunked(true)));
            }
            default -> {
                CompletableFuture<Void> ended = new CompletableFuture<>();
                request.handler(body::appendBuffer).endHandler(ended::complete);
                await(ended);
            }
        }
        return from(routing.response().end(body));
    }

    @ParameterizedTest
    @ValueSource(strings = {"body", "iterate", "pipe", "handlers"})
    void aRouteThatAwaitsFirstGetsTheBody(String how) {
        router.route().handler(route(routing -> echoLate(routing, how)));
        assertEchoes();
    }

    @Test
    void aLaterBodyHandlerGetsTheBody() {
        addCheck();
        addCheck();
        router.route().handler(BodyHandler.create(false));
        router.route()
                .handler(route(routing -> from(routing.end(
                        routing.body().isEmpty() ? "" : routing.body().asString()))));
        assertEchoes();
    }

    @Test
    void aLaterRouteGetsTheBody() {
        addCheck();
        router.route().handler(route(routing -> echoLate(routing, "body")));
        assertEchoes();
    }

    @Test
    void aLaterPlainHandlerGetsTheBody() {
        addCheck();
        router.route()
                .handler(routing ->
                        vertx.setTimer(5, id -> routing.request().body().onSuccess(body -> routing.end(body))));
        assertEchoes();
    }

    @Test
    void anEarlierHandlerThatReadsIsNotHeldUp() {
        router.route()
                .handler(
                        routing -> routing.put("body", routing.request().body()).next());
        router.route()
                .handler(route(routing -> async(() -> await(routing.end(await(routing.<Future<Buffer>>get("body")))))));
        assertEchoes();
    }

    @Test
    void aRouteInAWorkerVerticleGetsTheBody() {
        router.route().handler(route(routing -> echoLate(routing, "body")));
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
                ThreadingModel.WORKER);
        for (String body : BODIES) {
            assertThat(join(post(client, port.join(), "/", body))).isEqualTo("200 " + body);
        }
    }

    @Test
    void aBodyThatNobodyReadsLeavesTheConnectionUsable() {
        router.route()
                .handler(route(routing -> async(() -> {
                    await(sleepMs(5));
                    await(routing.end("refused"));
                })));
        int port = serve(router);
        HttpClient single = clientWithOneConnection();
        for (String body : List.of("tea".repeat(3_000_000), "tea", "")) {
            assertThat(join(post(single, port, "/", body))).isEqualTo("200 refused");
        }
    }

    @Test
    void aRouteThatGoesOnAfterItsAnswerLeavesTheConnectionUsable() {
        router.route()
                .handler(route(routing -> async(() -> {
                    await(sleepMs(5));
                    await(routing.end("accepted"));
                    await(sleep(600.0));
                })));
        int port = serve(router);
        HttpClient single = clientWithOneConnection();
        for (String body : List.of("", "tea", "")) {
            assertThat(join(post(single, port, "/", body))).isEqualTo("200 accepted");
        }
    }

    @ParameterizedTest
    @CsvSource({"HTTP_1_1, 0", "HTTP_1_1, 20", "HTTP_2, 0", "HTTP_2, 20"})
    void aMalformedFormIsAFailureThatTheRouteCanAnswer(HttpVersion version, int pauseMs) {
        router.route()
                .handler(route(routing -> async(() -> {
                    if (pauseMs > 0) {
                        await(sleepMs(pauseMs));
                    }
                    Throwable thrown = await(failureOf(
                            from(routing.request().setExpectMultipart(true).end())));
                    await(routing.response()
                            .setStatusCode(thrown instanceof RuntimeException ? 400 : 500)
                            .end());
                })));
        HttpClient caller =
                newClient(new HttpClientOptions().setProtocolVersion(version).setHttp2ClearTextUpgrade(false));
        Future<Integer> status = caller.request(HttpMethod.POST, serve(router), LOOPBACK, "/")
                .compose(request -> request.putHeader("content-type", "application/x-www-form-urlencoded")
                        .send("a=%zz&b=1"))
                .map(HttpClientResponse::statusCode);
        assertThat(join(status)).isEqualTo(400);
        join(caller.close());
    }
}
