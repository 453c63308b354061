package dev.fermata.vertx;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.getEventLoop;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.vertx.VertxAsync.await;

import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.annotations.Async;
import io.vertx.core.Context;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Promise;
import io.vertx.core.ThreadingModel;
import io.vertx.core.Verticle;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.PoolOptions;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A Vert.x instance for each test, and ways to run async code on it. Whatever it or its loop reports fails the test. */
abstract class OnVertx {
    static final String LOOPBACK = "127.0.0.1";

    final IOException failure = new IOException("failure");
    final List<Throwable> reports = new CopyOnWriteArrayList<>();
    final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1)).exceptionHandler(reports::add);
    final Context context = vertx.getOrCreateContext();
    final HttpClient client = newClient(new HttpClientOptions());

    /** For a test that closes Vert.x itself. */
    boolean isClosed;

    @BeforeEach
    final void collectReports() {
        onEventLoop(async(() -> getEventLoop()
                .setExceptionHandler((loop, report) -> reports.add(
                        new AssertionError(report.message(), report.exception().orElse(null))))));
    }

    @AfterEach
    final void close() {
        if (!isClosed) {
            onEventLoop(sleep(0));
        }
        List<Throwable> beforeClosing = List.copyOf(reports);
        join(vertx.close());
        if (!beforeClosing.isEmpty()) {
            throw new AssertionError("Reported " + beforeClosing, beforeClosing.get(0));
        }
    }

    /** Waits for the future and throws its failure as itself, as {@code await()} does from Vert.x 5 on. */
    static <T> T join(Future<T> future) {
        CompletableFuture<Void> ended = new CompletableFuture<>();
        future.onSuccess(value -> ended.complete(null)).onFailure(thrown -> ended.complete(null));
        ended.join();
        return future.succeeded() ? future.result() : OnVertx.<T, RuntimeException>raise(future.cause());
    }

    @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
    private static <T, X extends Throwable> T raise(Throwable failure) throws X {
        throw (X) failure;
    }

    /** Calls a method of {@code Vertx} whose signature isn't the same in each version. */
    private Object call(String name, Object... arguments) {
        for (Method method : Vertx.class.getMethods()) {
            Class<?>[] types = method.getParameterTypes();
            if (method.getName().equals(name)
                    && types.length == arguments.length
                    && IntStream.range(0, types.length).allMatch(i -> types[i].isInstance(arguments[i]))) {
                try {
                    return method.invoke(vertx, arguments);
                } catch (ReflectiveOperationException failed) {
                    throw new LinkageError(name, failed);
                }
            }
        }
        throw new NoSuchMethodError(name);
    }

    final HttpClient newClient(HttpClientOptions options) {
        return (HttpClient) call("createHttpClient", options);
    }

    final HttpClient clientWithOneConnection() {
        return (HttpClient) call("createHttpClient", new HttpClientOptions(), new PoolOptions().setHttp1MaxSize(1));
    }

    final String deploy(Verticle verticle, ThreadingModel model) {
        return (String)
                join((Future<?>) call("deployVerticle", verticle, new DeploymentOptions().setThreadingModel(model)));
    }

    /** Makes the call in a callback of the context, and waits for its future. */
    static <T> T on(Context where, Supplier<Future<T>> call) {
        Promise<T> outcome = Promise.promise();
        where.runOnContext(nothing -> Future.succeededFuture()
                .compose(start -> call.get())
                .onSuccess(outcome::complete)
                .onFailure(outcome::fail));
        return join(outcome.future());
    }

    final <T> T onEventLoop(Coroutine<T> body) {
        return on(context, () -> VertxAsync.future(body));
    }

    final int serve(Handler<HttpServerRequest> handler) {
        return join(vertx.createHttpServer().requestHandler(handler).listen(0, LOOPBACK))
                .actualPort();
    }

    /** The response's status and body, read without the code under test. */
    static Future<String> post(HttpClient client, int port, String path, String body) {
        return client.request(HttpMethod.POST, port, LOOPBACK, path)
                .compose(request -> request.send(body)
                        .compose(response -> response.body().map(text -> response.statusCode() + " " + text)));
    }

    @Async
    static Coroutine<Throwable> failureOf(Awaitable<?> awaitable) {
        Outcome<Object> outcome =
                await(gatherSettled(List.<Awaitable<?>>of(awaitable))).get(0);
        assertThat(outcome).isInstanceOf(Outcome.Failure.class);
        return result(((Outcome.Failure<Object>) outcome).exception());
    }
}
