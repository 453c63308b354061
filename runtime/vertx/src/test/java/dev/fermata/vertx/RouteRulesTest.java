package dev.fermata.vertx;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.currentTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.vertx.VertxAsync.await;
import static dev.fermata.vertx.VertxAsync.iterate;
import static dev.fermata.vertx.VertxAsync.route;
import static dev.fermata.vertx.VertxAsync.write;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Asyncio;
import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClosedException;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpVersion;
import io.vertx.ext.web.Router;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Checks these rules.
 *
 * @see "Semantics: A route ends with its client"
 */
final class RouteRulesTest extends OnVertx {
    private final Router router = Router.router(vertx);
    private final List<Throwable> routeFailures = new CopyOnWriteArrayList<>();
    private final CompletableFuture<Task<?>> started = new CompletableFuture<>();
    private final CompletableFuture<String> ended = new CompletableFuture<>();

    private int serveRoutes(RouteHandler... handlers) {
        for (RouteHandler handler : handlers) {
            router.route().handler(route(handler));
        }
        router.route().failureHandler(routing -> {
            routeFailures.add(routing.failure());
            if (!routing.response().ended()) {
                routing.response().setStatusCode(503).end("failed");
            }
        });
        return serve(router);
    }

    private HttpClient clientOf(HttpVersion version) {
        return version == HttpVersion.HTTP_1_1
                ? client
                : newClient(new HttpClientOptions().setProtocolVersion(version).setHttp2ClearTextUpgrade(false));
    }

    /** Awaits the work, and notes how that ended after a cleanup that awaits. */
    @Async
    private Coroutine<Void> watch(Coroutine<?> work) {
        String how = "failed";
        try {
            started.complete(currentTask());
            await(work);
            how = "finished";
            return done();
        } catch (CancelledError cancel) {
            how = "cancelled";
            throw cancel;
        } finally {
            await(vertx.timer(1));
            ended.complete(how);
        }
    }

    private void leaveOnceStarted(HttpVersion version, int port) {
        HttpClient leaving = clientOf(version);
        HttpClientRequest request = join(leaving.request(HttpMethod.POST, port, LOOPBACK, "/"));
        on(context, () -> request.exceptionHandler(reset -> {}).setChunked(true).write("a part"));
        started.join();
        onEventLoop(async(() -> Resets.reset(request)));
        assertThat(ended.join()).isEqualTo("cancelled");
        onEventLoop(sleep(0));
        assertThat(routeFailures).isEmpty();
        join(leaving.close());
    }

    @ParameterizedTest
    @EnumSource(names = {"HTTP_1_1", "HTTP_2"})
    void aRouteReadsTheBodyInTimeAndKeepsItsContext(HttpVersion version) {
        int port = serveRoutes(routing -> {
            Context atEntry = Vertx.currentContext();
            return async(() -> {
                Buffer body = await(routing.request().body());
                await(sleepMs(1));
                await(routing.end(
                        body + " " + routing.request().version() + " " + atEntry.equals(Vertx.currentContext())));
            });
        });
        HttpClient caller = clientOf(version);
        assertThat(join(post(caller, port, "/", "hello"))).isEqualTo("200 hello " + version + " true");
        join(caller.close());
    }

    @Test
    void aRouteThatIsReachedFromAnotherGetsTheBodyToo() {
        int port = serveRoutes(
                routing -> async(() -> routing.next()),
                routing -> async(() -> await(routing.end(await(routing.request().body())))));
        assertThat(join(post(client, port, "/", "hello"))).isEqualTo("200 hello");
    }

    @Test
    void aFailureGoesToTheRouterAsItself() {
        CancellationException notACancel = new CancellationException();
        int port = serveRoutes(routing -> switch (routing.request().path()) {
            case "/early" -> throw failure;
            case "/late" -> VertxAsync.from(vertx.timer(1).compose(nothing -> Future.failedFuture(failure)));
            case "/thrown" -> Asyncio.failed(notACancel);
            default -> null;
        });
        for (String path : List.of("/early", "/late", "/thrown", "/null")) {
            assertThat(join(post(client, port, path, ""))).isEqualTo("503 failed");
        }
        assertThat(routeFailures.subList(0, 3))
                .containsExactly(failure, failure, notACancel)
                .inOrder();
        assertThat(routeFailures.get(3)).hasMessageThat().contains("Return done()");
    }

    @Test
    void aFailureAfterTheResponseIsReported() {
        CompletableFuture<Throwable> reported = new CompletableFuture<>();
        vertx.exceptionHandler(reported::complete);
        int port = serveRoutes(routing -> async(() -> {
            await(routing.end("fine"));
            await(Future.failedFuture(failure));
        }));
        assertThat(join(post(client, port, "/", ""))).isEqualTo("200 fine");
        assertThat(reported.join()).isSameInstanceAs(failure);
    }

    @ParameterizedTest
    @EnumSource(names = {"HTTP_1_1", "HTTP_2"})
    void aClientThatLeavesCancelsTheTask(HttpVersion version) {
        leaveOnceStarted(version, serveRoutes(routing -> watch(sleep(600.0))));
    }

    @ParameterizedTest
    @EnumSource(names = {"HTTP_1_1", "HTTP_2"})
    void aClientThatLeavesInMidUploadIsACancelAndNoFailure(HttpVersion version) {
        leaveOnceStarted(
                version,
                serveRoutes(routing -> watch(VertxAsync.from(routing.request().body()))));
    }

    @ParameterizedTest
    @EnumSource(names = {"HTTP_1_1", "HTTP_2"})
    void aClientThatLeavesAnIteratedUploadIsACancelAndNoFailure(HttpVersion version) {
        leaveOnceStarted(
                version,
                serveRoutes(routing -> watch(async(() -> {
                    for (Buffer chunk : awaitEach(iterate(routing.request()))) {
                        assertThat(chunk.toString()).isEqualTo("a part");
                    }
                }))));
    }

    @ParameterizedTest
    @EnumSource(names = {"HTTP_1_1", "HTTP_2"})
    void aClientThatLeavesInMidDownloadIsACancelAndNoFailure(HttpVersion version) {
        leaveOnceStarted(
                version,
                serveRoutes(routing -> watch(async(() -> {
                    routing.response().setChunked(true);
                    while (!ended.isDone()) {
                        await(write(routing.response(), Buffer.buffer(new byte[16_384])));
                    }
                }))));
    }

    @ParameterizedTest
    @EnumSource(names = {"HTTP_1_1", "HTTP_2"})
    void theCancelComesEvenIfTheRouteTakesTheResponsesHandlers(HttpVersion version) {
        CompletableFuture<Boolean> heard = new CompletableFuture<>();
        leaveOnceStarted(version, serveRoutes(routing -> {
            routing.addEndHandler(end -> heard.complete(end.failed()));
            return watch(sleep(600.0));
        }));
        assertThat(heard.join()).isTrue();
    }

    @ParameterizedTest
    @EnumSource(names = {"HTTP_1_1", "HTTP_2"})
    void theTaskGoesOnAfterItsResponseAndConnectionHaveEnded(HttpVersion version) {
        Promise<Void> closed = Promise.promise();
        int port = serveRoutes(routing -> watch(async(() -> {
            routing.request().connection().closeHandler(closed::tryComplete);
            await(routing.end("early"));
            await(closed.future());
            // Longer than a route takes to notice a lost client by itself.
            await(sleepMs(250));
        })));
        HttpClient caller = clientOf(version);
        assertThat(join(post(caller, port, "/", ""))).isEqualTo("200 early");
        join(caller.close());
        assertThat(ended.join()).isEqualTo("finished");
    }

    @Test
    void aCancelFromElsewhereHangsUp() {
        Future<String> answer = post(client, serveRoutes(routing -> watch(sleep(600.0))), "/", "");
        Task<?> task = started.join();
        onEventLoop(async(() -> task.cancel()));
        assertThrows(HttpClosedException.class, () -> join(answer));
        assertThat(routeFailures).isEmpty();
    }
}
