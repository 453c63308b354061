package dev.fermata.service;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;

/** Stands in for the services behind this one. How a product's id begins says how they misbehave. */
public final class SampleUpstreams extends VerticleBase {
    /** The calls that it is leaving unanswered, and whose caller has not hung up. */
    final AtomicInteger stalled = new AtomicInteger();

    private final Set<String> failedLastTime = new HashSet<>();
    private volatile int port;

    @Override
    public Future<?> start() {
        Router router = Router.router(vertx);
        router.get("/:part/:id").handler(this::answer);
        return vertx.createHttpServer()
                .requestHandler(router)
                .listen(0, "127.0.0.1")
                .onSuccess(server -> port = server.actualPort());
    }

    public int port() {
        return port;
    }

    private void answer(RoutingContext routing) {
        String part = requireNonNull(routing.pathParam("part"));
        String id = requireNonNull(routing.pathParam("id"));
        if (id.startsWith("stalled") && part.equals("price")) {
            stalled.incrementAndGet();
            routing.response().closeHandler(closed -> stalled.decrementAndGet());
        } else if (id.startsWith("missing")) {
            routing.response().setStatusCode(404).end();
        } else if (id.startsWith("broken") || (id.startsWith("flaky") && failsThisTime(part + id))) {
            routing.response().setStatusCode(503).end();
        } else {
            String request = routing.request().getHeader(Requests.ID_HEADER);
            routing.json(JsonObject.of("product", id, "from", part, "request", request));
        }
    }

    private boolean failsThisTime(String call) {
        return !failedLastTime.remove(call) && failedLastTime.add(call);
    }
}
