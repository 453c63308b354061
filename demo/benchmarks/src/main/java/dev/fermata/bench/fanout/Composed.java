package dev.fermata.bench.fanout;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fermata.service.Settings;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.HttpException;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/**
 * The demo service's {@code /products/:id} in Vert.x alone, with the same deadline, timeouts, retries, shared limit and
 * cancellation. It passes the request id by hand, and has it in the MDC only while it logs.
 */
final class Composed extends VerticleBase {
    private static final Pattern NAME = Pattern.compile("[\\w-]{1,64}");
    private static final Logger log = LoggerFactory.getLogger(Composed.class);

    private final Settings settings;
    private final int upstreamPort;
    private final Limit limit;
    private final AtomicInteger port;
    private HttpClient client;

    private Composed(Settings settings, int upstreamPort, Limit limit, AtomicInteger port) {
        this.settings = settings;
        this.upstreamPort = upstreamPort;
        this.limit = limit;
        this.port = port;
    }

    static Future<Integer> deploy(Vertx vertx, Settings settings, int upstreamPort) {
        Limit limit = new Limit(settings.upstreamLimit());
        AtomicInteger port = new AtomicInteger();
        return vertx.deployVerticle(
                        () -> new Composed(settings, upstreamPort, limit, port),
                        new DeploymentOptions().setInstances(settings.loops()))
                .map(id -> port.get());
    }

    @Override
    public Future<?> start() {
        client = vertx.createHttpClient(
                new HttpClientOptions().setDefaultHost("127.0.0.1").setDefaultPort(upstreamPort),
                new PoolOptions().setHttp1MaxSize(settings.upstreamLimit()));
        Router router = Router.router(vertx);
        router.get("/products/:id").handler(routing -> new Exchange(routing).serve());
        return vertx.createHttpServer(new HttpServerOptions().setIdleTimeout(120))
                .requestHandler(router)
                .listen(-1, "127.0.0.1")
                .onSuccess(server -> port.set(server.actualPort()));
    }

    private final class Exchange {
        private final RoutingContext routing;
        private final String requestId;
        private final List<HttpClientRequest> open = new ArrayList<>(3);
        private boolean abandoned;

        Exchange(RoutingContext routing) {
            this.routing = routing;
            String given = routing.request().getHeader("x-request-id");
            requestId = given != null && NAME.matcher(given).matches()
                    ? given
                    : Long.toHexString(ThreadLocalRandom.current().nextLong());
        }

        void serve() {
            routing.response().putHeader("x-request-id", requestId).exceptionHandler(gone -> abandon());
            String id = routing.pathParam("id");
            if (!NAME.matcher(id).matches()) {
                routing.fail(400);
                return;
            }
            Future.all(get("/details/" + id, 1), get("/price/" + id, 1), get("/stock/" + id, 1))
                    .timeout(settings.deadline().toMillis(), MILLISECONDS)
                    .compose(parts -> routing.json(JsonObject.of(
                            "details", parts.resultAt(0), "price", parts.resultAt(1), "stock", parts.resultAt(2))))
                    .recover(this::refuse)
                    .onComplete(ended ->
                            log(routing.request().uri(), routing.response().getStatusCode()));
        }

        private Future<Void> refuse(Throwable failure) {
            abandon();
            int status = failure instanceof HttpException known
                    ? known.getStatusCode()
                    : failure instanceof TimeoutException ? 504 : 502;
            return routing.response().setStatusCode(status).end();
        }

        private void abandon() {
            abandoned = true;
            List.copyOf(open).forEach(HttpClientRequest::reset);
        }

        private Future<JsonObject> get(String path, int attempt) {
            return limit.acquire()
                    .compose(permit -> getOnce(path).andThen(ended -> limit.release()))
                    .recover(failure -> {
                        if (abandoned || attempt == 3 || failure instanceof HttpException) {
                            return Future.failedFuture(failure);
                        }
                        log(path, failure);
                        return vertx.timer(1 + ThreadLocalRandom.current().nextLong(25L << attempt))
                                .compose(paused -> get(path, attempt + 1));
                    });
        }

        private Future<JsonObject> getOnce(String path) {
            Future<HttpClientRequest> connecting = client.request(HttpMethod.GET, path);
            return connecting
                    .compose(this::send)
                    .timeout(settings.attemptTimeout().toMillis(), MILLISECONDS)
                    .onFailure(failure -> connecting.onSuccess(HttpClientRequest::reset));
        }

        private Future<JsonObject> send(HttpClientRequest request) {
            if (abandoned) {
                return Future.failedFuture(new CancellationException());
            }
            open.add(request);
            return request.putHeader("x-request-id", requestId)
                    .send()
                    .compose(response -> response.body().compose(body -> switch (response.statusCode()) {
                        case 200 -> Future.succeededFuture(body.toJsonObject());
                        case 404 -> Future.failedFuture(new HttpException(404));
                        default -> Future.failedFuture(new IOException("Status " + response.statusCode()));
                    }))
                    .onComplete(ended -> open.remove(request));
        }

        private void log(String subject, Object outcome) {
            MDC.put("request", requestId);
            log.info("{} {}", subject, outcome);
            MDC.remove("request");
        }
    }

    /** A semaphore for all loops. A waiter goes on in its own context. */
    private static final class Limit {
        private final Queue<Runnable> waiting = new ArrayDeque<>();
        private int free;

        Limit(int permits) {
            free = permits;
        }

        synchronized Future<Void> acquire() {
            if (free > 0) {
                free--;
                return Future.succeededFuture();
            }
            Promise<Void> turn = Promise.promise();
            var context = Vertx.currentContext();
            waiting.add(() -> context.runOnContext(turn::complete));
            return turn.future();
        }

        synchronized void release() {
            if (waiting.isEmpty()) {
                free++;
            } else {
                waiting.remove().run();
            }
        }
    }
}
