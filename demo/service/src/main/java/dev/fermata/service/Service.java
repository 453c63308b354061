package dev.fermata.service;

import static dev.fermata.Asyncio.*;
import static dev.fermata.vertx.VertxAsync.*;

import dev.fermata.annotations.Async;
import dev.fermata.sync.AsyncSemaphore;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.PoolOptions;
import io.vertx.pgclient.PgBuilder;
import io.vertx.pgclient.PgConnectOptions;
import io.vertx.sqlclient.Pool;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Wires the service up: a server, an HTTP client and a database pool on each event loop, and one limit for all. */
public final class Service {
    static final int CONNECTIONS_PER_LOOP = 4;

    /** A client that stops reading a stream would otherwise keep its database connection for ever. */
    private static final int IDLE_SECONDS = 120;

    private static final Logger log = LoggerFactory.getLogger(Service.class);

    final AsyncSemaphore upstreamLimit;
    final List<Pool> pools = new CopyOnWriteArrayList<>();
    private final Settings settings;
    private final int upstreamPort;
    private volatile int port;

    public Service(Settings settings, int upstreamPort) {
        this.settings = settings;
        this.upstreamPort = upstreamPort;
        upstreamLimit = AsyncSemaphore.shared(settings.upstreamLimit());
    }

    /** Starts serving, and gives the port. */
    public Future<Integer> deploy(Vertx vertx) {
        return asyncFuture(() -> {
            await(vertx.deployVerticle(Instance::new, new DeploymentOptions().setInstances(settings.loops())));
            return port;
        });
    }

    private final class Instance extends VerticleBase {
        @Async
        @Override
        public Future<Void> start() {
            getEventLoop()
                    .setExceptionHandler((loop, report) ->
                            log.warn(report.message(), report.exception().orElse(null)));
            Routes routes = new Routes(
                    new Upstreams(httpClient(), upstreamLimit, settings.attemptTimeout()),
                    settings.database().map(database -> new Orders(pool(database), settings.deadline())),
                    settings.deadline());
            // Servers that ask for the same negative port share one free port.
            HttpServer server = await(vertx.createHttpServer(new HttpServerOptions().setIdleTimeout(IDLE_SECONDS))
                    .requestHandler(routes.router(vertx))
                    .listen(settings.port() == 0 ? -1 : settings.port(), "127.0.0.1"));
            port = server.actualPort();
            return Future.succeededFuture();
        }

        private HttpClient httpClient() {
            return vertx.createHttpClient(
                    new HttpClientOptions().setDefaultHost("127.0.0.1").setDefaultPort(upstreamPort),
                    new PoolOptions().setHttp1MaxSize(settings.upstreamLimit()));
        }

        private Pool pool(PgConnectOptions database) {
            Pool pool = PgBuilder.pool()
                    .with(new io.vertx.sqlclient.PoolOptions().setMaxSize(CONNECTIONS_PER_LOOP))
                    .connectingTo(database)
                    .using(vertx)
                    .build();
            pools.add(pool);
            return pool;
        }
    }
}
