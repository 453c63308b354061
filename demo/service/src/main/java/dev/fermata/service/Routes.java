package dev.fermata.service;

import static dev.fermata.Asyncio.*;
import static dev.fermata.vertx.VertxAsync.*;
import static io.vertx.core.http.HttpHeaders.CONTENT_TYPE;
import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.HttpException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** What the service answers. Each request is a task, which is cancelled if its client goes away. */
record Routes(Upstreams upstreams, Optional<Orders> orders, Duration deadline) {
    private static final String NO_DATABASE =
            "This route needs PostgreSQL. Start the service with DATABASE_URL=" + Orders.SAMPLE_URL;

    Router router(Vertx vertx) {
        Router router = Router.router(vertx);
        router.get("/products/:id").handler(route(routing -> Requests.serve(routing, this::product)));
        router.get("/orders").handler(route(routing -> Requests.serve(routing, this::allOrders)));
        router.get("/orders/:id").handler(route(routing -> Requests.serve(routing, this::order)));
        return router;
    }

    /** The deadline, or the first call to fail for good, cancels the other calls. */
    @Async
    private Coroutine<Void> product(RoutingContext routing) {
        String id = requireNonNull(routing.pathParam("id"));
        if (!Requests.isName(id)) {
            throw new HttpException(400, "A product's id is up to 64 letters, digits, - and _.");
        }
        List<JsonObject> parts = await(
                gather(upstreams.get("/details/" + id), upstreams.get("/price/" + id), upstreams.get("/stock/" + id)),
                deadline);
        await(routing.json(JsonObject.of("details", parts.get(0), "price", parts.get(1), "stock", parts.get(2))));
        return done();
    }

    /** A slow client holds up {@code write}, and with it the database's cursor. */
    @Async
    private Coroutine<Void> allOrders(RoutingContext routing) {
        int limit = number(routing.request().getParam("limit", "100"));
        HttpServerResponse response = routing.response();
        response.setChunked(true).putHeader(CONTENT_TYPE, "application/x-ndjson");
        for (JsonObject order : awaitEach(database().first(limit))) {
            await(write(response, order.toBuffer().appendString("\n")));
        }
        await(response.end());
        return done();
    }

    @Async
    private Coroutine<Void> order(RoutingContext routing) {
        int id = number(requireNonNull(routing.pathParam("id")));
        Optional<JsonObject> order = await(database().find(id), deadline);
        await(routing.json(order.orElseThrow(() -> new HttpException(404, "There is no such order."))));
        return done();
    }

    private Orders database() {
        return orders.orElseThrow(() -> new HttpException(503, NO_DATABASE));
    }

    private static int number(String text) {
        if (!text.matches("\\d{1,9}")) {
            throw new HttpException(400, "Expected a number of up to nine digits.");
        }
        return Integer.parseInt(text);
    }
}
