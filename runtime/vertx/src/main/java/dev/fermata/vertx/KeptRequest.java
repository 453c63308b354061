package dev.fermata.vertx;

import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import java.lang.reflect.Method;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A request whose response keeps its body, even if nobody is awaiting that as it arrives. */
final class KeptRequest extends Forwarder<HttpClientRequest> {
    private static final Set<String> GIVE_THE_RESPONSE = Set.of("send", "response", "connect");

    private final Future<HttpClientResponse> response;

    private KeptRequest(HttpClientRequest request) {
        super(request);
        response = request.response().map(KeptResponse::of);
    }

    static HttpClientRequest of(HttpClientRequest request) {
        return new KeptRequest(request).newProxy();
    }

    @Override
    @SuppressWarnings("unchecked") // These methods take no other handler.
    @Nullable
    Object answer(Object proxy, Method method, Object[] arguments) throws Throwable {
        if (!GIVE_THE_RESPONSE.contains(method.getName())) {
            return forward(proxy, method, arguments);
        }
        int last = arguments.length - 1;
        if (last >= 0 && method.getParameterTypes()[last] == Handler.class) {
            // The callback forms of Vert.x 4.5.
            var callback = (Handler<AsyncResult<HttpClientResponse>>) arguments[last];
            Handler<AsyncResult<HttpClientResponse>> relay = outcome -> callback.handle(outcome.map(KeptResponse::of));
            arguments[last] = relay;
        }
        Object result = forward(proxy, method, arguments);
        if (result == target.response()) {
            return response;
        }
        return result instanceof Future<?> other ? other.map(Arrivals::keep) : result;
    }
}
