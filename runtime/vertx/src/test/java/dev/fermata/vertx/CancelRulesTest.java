package dev.fermata.vertx;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.shield;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.waitForMs;
import static dev.fermata.vertx.VertxAsync.await;
import static dev.fermata.vertx.VertxAsync.from;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.Task;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerResponse;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checks these rules.
 *
 * @see "Semantics: Awaiting a framework's value subscribes to it"
 * @see "Semantics: Vert.x loses nothing"
 */
final class CancelRulesTest extends OnVertx {
    private final List<String> events = new CopyOnWriteArrayList<>();
    private final Promise<HttpServerResponse> stalled = Promise.promise();
    private final HttpClient single = clientWithOneConnection();
    private final int port = serve(request -> {
        switch (request.path()) {
            case "/head" -> stalled.complete(request.response());
            case "/body" ->
                request.response().setChunked(true).write("t").onSuccess(sent -> stalled.complete(request.response()));
            default -> request.response().end("tea");
        }
    });

    private Future<HttpClientRequest> request(String path) {
        return single.request(HttpMethod.POST, port, LOOPBACK, path);
    }

    @Async
    private static Coroutine<Void> timeOut(Coroutine<?> wait) {
        assertThat(await(failureOf(waitForMs(wait, 20)))).isInstanceOf(TimeoutError.class);
        return done();
    }

    @Async
    private Coroutine<Buffer> fetch(String path) {
        HttpClientRequest request = await(request(path));
        HttpClientResponse response = await(request.send("tea"));
        return from(response.body());
    }

    @Async
    private Coroutine<Void> cancelOnceStalled(String path) {
        Task<Buffer> task = createTask(fetch(path));
        await(stalled.future());
        await(sleepMs(50));
        task.cancel();
        await(failureOf(task));
        return done();
    }

    private void assertPoolIsFree() {
        assertThat(join(post(single, port, "/", ""))).isEqualTo("200 tea");
    }

    @ParameterizedTest
    @ValueSource(strings = {"/head", "/body"})
    void aCancelledWaitForTheResponseFreesThePool(String path) {
        onEventLoop(cancelOnceStalled(path));
        assertPoolIsFree();
    }

    @Test
    void aCancelledWaitOffTheEventLoopFreesThePool() {
        Loop.create().run(cancelOnceStalled("/body"));
        assertPoolIsFree();
    }

    @Test
    void theLastOfSeveralCancelledWaitsInAGatherFreesThePool() {
        onEventLoop(async(() -> {
            HttpClientRequest request = await(request("/head"));
            await(timeOut(gather(from(request.send()), from(request.response()))));
        }));
        assertPoolIsFree();
    }

    @ParameterizedTest
    @ValueSource(strings = {"await", "listener", "shield"})
    void aResponseThatSomebodyElseWaitsForIsLeftAlone(String who) {
        onEventLoop(async(() -> {
            HttpClientRequest request = await(request("/head"));
            Future<HttpClientResponse> response = request.send();
            if (who.equals("await")) {
                createTask(from(response));
            } else if (who.equals("listener")) {
                response.onSuccess(arrived -> events.add("heard"));
            }
            await(timeOut(who.equals("shield") ? async(() -> await(shield(from(response)))) : from(response)));
            await(await(stalled.future()).end("tea"));
            assertThat(await(await(response).body()).toString()).isEqualTo("tea");
        }));
    }

    @ParameterizedTest
    @ValueSource(strings = {"listener", "end", "handler"})
    void aBodyThatSomebodyElseReadsIsLeftAlone(String who) {
        onEventLoop(async(() -> {
            HttpClientResponse response = await(await(request("/body")).send());
            Future<Buffer> body = response.body();
            switch (who) {
                case "listener" -> body.onSuccess(whole -> events.add("heard"));
                case "end" -> response.end().onSuccess(end -> events.add("heard"));
                default -> response.handler(chunk -> events.add("heard"));
            }
            await(timeOut(from(body)));
            await(await(stalled.future()).end("ea"));
            assertThat(await(body).toString()).isEqualTo("tea");
        }));
    }

    @Test
    void aRequestOfAnotherTaskIsLeftAlone() {
        onEventLoop(async(() -> {
            Future<HttpClientResponse> response = await(request("/head")).send();
            await(createTask(async(() -> await(timeOut(from(response))))));
            await(await(stalled.future()).end("tea"));
            assertThat(await(await(response).body()).toString()).isEqualTo("tea");
        }));
    }

    @Async
    private Future<String> load(Future<String> source) {
        try {
            return Future.succeededFuture(await(source));
        } finally {
            await(sleepMs(5));
            events.add("cleaned up");
        }
    }

    @Test
    void aCancelOfAnAwaitThatOwnsAMethodsFutureWaitsForItsCleanup() {
        Future<String> never = Promise.<String>promise().future();
        onEventLoop(async(() -> {
            await(timeOut(async(() -> await(load(never)))));
            assertThat(events).hasSize(1);
            await(timeOut(from(load(never))));
            assertThat(events).hasSize(2);
            Future<String> local = load(never);
            await(timeOut(from(local)));
            assertThat(events).hasSize(3);
        }));
    }

    @Test
    void aCancelLeavesAMethodRunningWhoseFutureHasAnotherUse() {
        Promise<String> source = Promise.promise();
        onEventLoop(async(() -> {
            Future<String> shared = load(source.future());
            await(timeOut(from(shared)));
            await(timeOut(from(load(source.future()).map(String::trim))));
            await(sleepMs(20));
            assertThat(events).isEmpty();
            source.complete("tea");
            assertThat(await(shared)).isEqualTo("tea");
        }));
    }
}
