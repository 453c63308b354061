package dev.fermata.vertx;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.result;
import static dev.fermata.vertx.VertxAsync.asyncFuture;
import static dev.fermata.vertx.VertxAsync.await;
import static dev.fermata.vertx.VertxAsync.gather;
import static dev.fermata.vertx.VertxAsync.iterate;
import static dev.fermata.vertx.VertxAsync.route;
import static dev.fermata.vertx.VertxAsync.write;
import static java.time.Duration.ofMillis;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.annotations.Async;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The examples of the manual's page. Each "before" must do what its "after" does. */
@NeedsVertx5
final class ManualTest {
    private final Vertx vertx = Vertx.vertx();
    private final CompletableFuture<Void> abandoned = new CompletableFuture<>();
    private HttpClient client;

    Future<String> fetchWithCompose(String path, int redirectsLeft) {
        return client.request(HttpMethod.GET, path)
                .compose(request -> request.send().compose(response -> {
                    String next = response.getHeader("location");
                    if (next == null) {
                        return response.body().map(Buffer::toString);
                    }
                    return redirectsLeft == 0
                            ? Future.failedFuture(new IllegalStateException("Too many redirects"))
                            : fetchWithCompose(next, redirectsLeft - 1);
                }));
    }

    @Async
    Future<String> fetch(String path, int redirects) {
        for (int i = 0; i <= redirects; i++) {
            HttpClientRequest request = await(client.request(HttpMethod.GET, path));
            HttpClientResponse response = await(request.send());
            path = response.getHeader("location");
            if (path == null) {
                return Future.succeededFuture(await(response.body()).toString());
            }
        }
        throw new IllegalStateException("Too many redirects");
    }

    Future<List<String>> both(String first, String second) {
        return asyncFuture(() -> await(gather(fetch(first, 3), fetch(second, 3)), ofMillis(700)));
    }

    void addRoutes(Router router) {
        router.post("/echo").handler(route(this::echo));
    }

    @Async
    Coroutine<Void> echo(RoutingContext routing) {
        HttpServerResponse response = routing.response().setChunked(true);
        for (Buffer chunk : awaitEach(iterate(routing.request()))) {
            await(write(response, chunk));
        }
        await(response.end());
        return done();
    }

    @Async
    Coroutine<Buffer> post(String path, String body) {
        HttpClientRequest request = await(client.request(HttpMethod.POST, path));
        HttpClientResponse response = await(request.send(body));
        return result(await(response.body()));
    }

    @BeforeEach
    void serve() {
        Router router = Router.router(vertx);
        addRoutes(router);
        router.get("/old").handler(routing -> routing.redirect("/new"));
        router.get("/new").handler(routing -> routing.end("tea"));
        router.get("/never").handler(routing -> routing.response().closeHandler(abandoned::complete));
        int port = vertx.createHttpServer()
                .requestHandler(router)
                .listen(0, "127.0.0.1")
                .await()
                .actualPort();
        client = vertx.createHttpClient(
                new HttpClientOptions().setDefaultHost("127.0.0.1").setDefaultPort(port));
    }

    @AfterEach
    void stop() {
        vertx.close().await();
    }

    @Test
    void bothVersionsFollowRedirects() {
        assertThat(onEventLoop(() -> fetchWithCompose("/old", 1))).isEqualTo("tea");
        assertThat(onEventLoop(() -> fetch("/old", 1))).isEqualTo("tea");
        assertThat(onEventLoop(() -> fetchWithCompose("/old", 0))).isEqualTo("Too many redirects");
        assertThat(onEventLoop(() -> fetch("/old", 0))).isEqualTo("Too many redirects");
    }

    @Test
    void aTimeoutResetsTheRequestThatIsLeft() {
        // The first request loads the client's classes, which must not count against the timeout.
        assertThat(onEventLoop(() -> fetch("/new", 0))).isEqualTo("tea");
        assertThat(onEventLoop(() -> both("/new", "/new").map(List::toString))).isEqualTo("[tea, tea]");
        assertThat(onEventLoop(() -> both("/new", "/never")
                        .map(List::toString)
                        .otherwise(e -> e.getClass().getSimpleName())))
                .isEqualTo("TimeoutError");
        abandoned.join();
    }

    @Test
    void echoesToACallerOffTheEventLoop() {
        String body = "tea".repeat(100_000);
        assertThat(Loop.create().run(post("/echo", body)).toString()).isEqualTo(body);
    }

    private String onEventLoop(Supplier<Future<String>> call) {
        CompletableFuture<String> answer = new CompletableFuture<>();
        vertx.runOnContext(start -> call.get().otherwise(Throwable::getMessage).onSuccess(answer::complete));
        return answer.join();
    }
}
