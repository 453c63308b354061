package dev.fermata.vertx;

import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.lang.reflect.Method;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where {@link Readers} can't tell, as on the module path, a route gets this stand-in, which ends the {@link BodyHold}. */
final class WatchedRouting extends Forwarder<RoutingContext> {
    private static final Set<String> PASS_ON = Set.of("next", "reroute");
    private static final Set<String> STEER = Set.of("pause", "resume", "fetch", "pipe", "pipeTo");
    private static final Set<String> READ = Set.of(
            "handler",
            "endHandler",
            "bodyHandler",
            "uploadHandler",
            "body",
            "end",
            "collect",
            "toWebSocket",
            "toNetSocket");

    private final HttpServerRequest request;

    private WatchedRouting(RoutingContext routing) {
        super(routing);
        request = new WatchedRequest(routing.request()).newProxy();
    }

    static RoutingContext of(RoutingContext routing) {
        return new WatchedRouting(routing).newProxy();
    }

    @Override
    @Nullable
    Object answer(Object proxy, Method method, Object[] arguments) throws Throwable {
        if (PASS_ON.contains(method.getName())) {
            BodyHold.release(target.request());
        }
        return method.getName().equals("request") ? request : forward(proxy, method, arguments);
    }

    private static final class WatchedRequest extends Forwarder<HttpServerRequest> {
        WatchedRequest(HttpServerRequest request) {
            super(request);
        }

        @Override
        @Nullable
        Object answer(Object proxy, Method method, Object[] arguments) throws Throwable {
            if (STEER.contains(method.getName())) {
                BodyHold.handOver(target);
            }
            Object result = forward(proxy, method, arguments);
            if (READ.contains(method.getName())) {
                BodyHold.release(target);
            }
            return result;
        }
    }
}
