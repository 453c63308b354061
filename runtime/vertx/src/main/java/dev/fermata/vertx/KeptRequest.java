package dev.fermata.vertx;

import dev.fermata.Task;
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

    final Exchange exchange;
    private final Future<HttpClientResponse> response;

    private KeptRequest(HttpClientRequest request) {
        super(request);
        Exchange shared = Exchange.of(request);
        exchange = shared;
        // This listener also keeps the exchange reachable for as long as the response is due.
        response = shared.watch(request.response().map(arrived -> KeptResponse.of(arrived, shared)));
    }

    static HttpClientRequest of(HttpClientRequest request) {
        return new KeptRequest(request).newProxy();
    }

    /** If the value is such a request, a cancel of that task's wait for the response may reset it. */
    static void noteOwner(@Nullable Object value, @Nullable Task<?> task) {
        if (task != null && behind(value) instanceof KeptRequest kept) {
            kept.exchange.obtainedBy(task);
        }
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
            exchange.callbackAdded();
        }
        Object result = forward(proxy, method, arguments);
        if (result == target.response()) {
            return response;
        }
        return result instanceof Future<?> other ? exchange.watch(other.map(Arrivals::keep)) : result;
    }
}
