package dev.fermata.vertx;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.vertx.VertxAsync.await;
import static dev.fermata.vertx.VertxAsync.from;
import static dev.fermata.vertx.VertxAsync.future;
import static dev.fermata.vertx.VertxAsync.iterate;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.annotations.Async;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpClosedException;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checks these rules.
 *
 * @see "Semantics: Vert.x loses nothing"
 */
final class ResponseRulesTest extends OnVertx {
    private static final String LARGE = "0123456789".repeat(300_000);

    private final CompletableFuture<Void> closed = new CompletableFuture<>();
    private final AtomicInteger chunksSent = new AtomicInteger();
    private final int port = serve(request -> {
        switch (request.path()) {
            case "/large" -> request.response().end(LARGE);
            case "/endless" -> future(flood(request)).onFailure(lost -> closed.complete(null));
            case "/cut" ->
                request.response()
                        .setChunked(true)
                        .write("a part")
                        .onSuccess(sent -> request.connection().close());
            default -> request.response().end("body of " + request.path());
        }
    });

    @Async
    private Coroutine<Void> flood(HttpServerRequest request) {
        request.response().setChunked(true);
        while (true) {
            await(request.response().write(Buffer.buffer(new byte[1 << 16])));
            chunksSent.incrementAndGet();
        }
    }

    private Future<HttpClientRequest> request(HttpClient through, String path) {
        return through.request(HttpMethod.GET, port, LOOPBACK, path);
    }

    /** Returns a response after a later one has come over the same connection, so that all of its body has arrived. */
    @Async
    private Coroutine<HttpClientResponse> overtaken(String path) {
        HttpClient single = clientWithOneConnection();
        HttpClientResponse response = await(await(request(single, path)).send());
        assertThat(await(post(single, port, "/next", ""))).isEqualTo("200 body of /next");
        await(single.close());
        return result(response);
    }

    private void runOn(boolean eventLoop, Coroutine<Void> body) {
        if (eventLoop) {
            onEventLoop(body);
        } else {
            Loop.create().run(body);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void gatheredResponsesKeepTheirBodies(boolean eventLoop) {
        runOn(eventLoop, async(() -> {
            HttpClientRequest first = await(request(client, "/first"));
            HttpClientRequest second = await(request(client, "/large"));
            List<HttpClientResponse> both = await(gather(from(first.send()), from(second.send())));
            assertThat(await(both.get(1).body()).toString()).isEqualTo(LARGE);
            assertThat(await(both.get(0).body()).toString()).isEqualTo("body of /first");
        }));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void anUnreadResponseFreesItsConnectionAndCanBeReadInAnyWay(boolean eventLoop) {
        runOn(eventLoop, async(() -> {
            assertThat(await(await(overtaken("/large")).body()).toString()).isEqualTo(LARGE);

            Buffer iterated = Buffer.buffer();
            for (Buffer chunk : awaitEach(iterate(await(overtaken("/large"))))) {
                iterated.appendBuffer(chunk);
            }
            assertThat(iterated.toString()).isEqualTo(LARGE);

            Buffer handled = Buffer.buffer();
            Promise<Void> ended = Promise.promise();
            await(overtaken("/large")).endHandler(ended::complete).handler(handled::appendBuffer);
            await(ended.future());
            assertThat(handled.toString()).isEqualTo(LARGE);

            HttpClientResponse piped = await(overtaken("/large"));
            Promise<Buffer> uploaded = Promise.promise();
            int sink = await(vertx.createHttpServer()
                            .requestHandler(upload -> upload.body().onSuccess(uploaded::complete))
                            .listen(0, LOOPBACK))
                    .actualPort();
            await(piped.pipeTo(
                    await(client.request(HttpMethod.PUT, sink, LOOPBACK, "/")).setChunked(true)));
            assertThat(await(uploaded.future()).toString()).isEqualTo(LARGE);
        }));
    }

    @Test
    void aResponseThatCameBeforeItsAwaitKeepsItsBody() {
        HttpClient single = clientWithOneConnection();
        onEventLoop(async(() -> {
            Future<HttpClientResponse> early = await(request(single, "/early")).send();
            await(post(single, port, "/next", ""));
            assertThat(await(await(early).body()).toString()).isEqualTo("body of /early");
        }));
    }

    @Test
    void theResponseOfAComposedFutureKeepsItsBodyUnlessItHasAReader() {
        onEventLoop(async(() -> {
            HttpClientResponse unread = await(request(client, "/a").compose(request -> request.send()));
            Buffer seen = Buffer.buffer();
            await(await(request(client, "/b")
                            .compose(request -> request.send().map(response -> response.handler(seen::appendBuffer))))
                    .end());
            assertThat(seen.toString()).isEqualTo("body of /b");
            assertThat(await(unread.body()).toString()).isEqualTo("body of /a");
        }));
    }

    @Test
    void aLaterAwaitOfAResponseGetsTheSameBody() {
        onEventLoop(async(() -> {
            Future<HttpClientResponse> response = request(client, "/a").compose(request -> request.send());
            HttpClientResponse first = await(response);
            assertThat(await(first.body()).toString()).isEqualTo("body of /a");
            assertThat(await(response)).isSameInstanceAs(first);
            assertThat(await(await(response).body()).toString()).isEqualTo("body of /a");
        }));
    }

    @Test
    void aResponseThatWasCutShortGivesItsPartAndThenThrows() {
        onEventLoop(async(() -> {
            HttpClientResponse response = await(overtaken("/cut"));
            AsyncIterator<Buffer> chunks = iterate(response);
            assertThat(await(chunks.next()).map(Buffer::toString)).hasValue("a part");
            assertThat(await(failureOf(chunks.next()))).isInstanceOf(HttpClosedException.class);
            assertThat(await(failureOf(from(response.body())))).isInstanceOf(HttpClosedException.class);
        }));
    }

    @Test
    void anEndlessResponseIsHeldBackAndIsResetOnceItIsUnreachable() {
        onEventLoop(async(() -> {
            assertThat(await(await(request(client, "/endless")).send()).statusCode())
                    .isEqualTo(200);
        }));
        while (!closed.isDone()) {
            System.gc();
            onEventLoop(sleepMs(100));
        }
        assertThat(chunksSent.get()).isLessThan(1000);
    }

    @Test
    void aResponseThatAGatherDropsIsReset() {
        HttpClient single = clientWithOneConnection();
        onEventLoop(async(() -> {
            Future<HttpClientResponse> response =
                    await(request(single, "/endless")).send();
            Future<Void> failing = response.compose(arrived -> Future.failedFuture(failure));
            assertThat(await(failureOf(gather(from(response), from(failing))))).isSameInstanceAs(failure);
            assertThat(await(post(single, port, "/next", ""))).isEqualTo("200 body of /next");
            assertThat(await(failureOf(from(response.result().body())))).isNotNull();
        }));
    }
}
