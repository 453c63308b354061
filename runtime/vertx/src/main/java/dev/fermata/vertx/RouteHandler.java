package dev.fermata.vertx;

import dev.fermata.Coroutine;
import io.vertx.ext.web.RoutingContext;

/** Async code that handles a request. See {@link VertxAsync#route}. */
@FunctionalInterface
public interface RouteHandler {
    /** Returns the coroutine that handles the request. What this throws fails the route, as the coroutine's failure does. */
    Coroutine<Void> handle(RoutingContext routing) throws Exception;
}
