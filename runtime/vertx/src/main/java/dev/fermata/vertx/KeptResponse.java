package dev.fermata.vertx;

import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientResponse;
import java.lang.ref.WeakReference;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** A response that is read from a {@link KeptBody}. Vert.x's own drops what arrives while it has no handler. */
final class KeptResponse extends Forwarder<HttpClientResponse> {
    /**
     * All who await one response must share its body. An entry stays only if the response's handler can't be looked up, since
     * those of a busy client would lengthen each garbage collection.
     */
    private static final Map<HttpClientResponse, WeakReference<HttpClientResponse>> KEPT = new WeakHashMap<>();

    final Claims claims = new Claims(true);

    private final KeptBody body;

    /** Null unless its request was obtained by an await. */
    private volatile @Nullable Exchange exchange;

    private KeptResponse(HttpClientResponse response) {
        super(response);
        body = new KeptBody(response);
    }

    /** Returns the response itself if somebody reads that already, or if it is too late. */
    static HttpClientResponse of(HttpClientResponse response) {
        KeptResponse kept = new KeptResponse(response);
        HttpClientResponse proxy = kept.newProxy();
        WeakReference<HttpClientResponse> reference = new WeakReference<>(proxy);
        synchronized (KEPT) {
            WeakReference<HttpClientResponse> earlier = Readers.chunkHandler(response) instanceof KeptBody body
                    ? body.user()
                    : KEPT.putIfAbsent(response, reference);
            if (earlier != null) {
                HttpClientResponse shared = earlier.get();
                return shared == null ? response : shared;
            }
        }
        if (Readers.hasReader(response) || !kept.body.start(reference)) {
            reference.clear();
            return response;
        }
        synchronized (KEPT) {
            if (Readers.chunkHandler(response) == kept.body) {
                KEPT.remove(response);
            }
        }
        return proxy;
    }

    /** As {@link #of(HttpClientResponse)}, for the response of that exchange. */
    static HttpClientResponse of(HttpClientResponse response, Exchange exchange) {
        HttpClientResponse given = of(response);
        if (behind(given) instanceof KeptResponse kept) {
            kept.exchange = exchange;
            exchange.answeredWith(kept.body);
        }
        return given;
    }

    /** Stops a response that nobody will get, unless it has ended or has a reader after all. */
    static void abandon(HttpClientResponse response) {
        if (behind(response) instanceof KeptResponse kept) {
            kept.body.abandon();
        }
    }

    @Override
    @SuppressWarnings("unchecked") // As the interface declares them.
    @Nullable
    Object answer(Object proxy, Method method, Object[] arguments) throws Throwable {
        switch (method.getName()) {
            case "handler" -> body.handler((Handler<Buffer>) arguments[0]);
            case "endHandler" -> body.endHandler((Handler<Void>) arguments[0]);
            case "exceptionHandler" -> body.exceptionHandler((Handler<Throwable>) arguments[0]);
            case "pause" -> body.pause();
            case "resume" -> body.fetch(Long.MAX_VALUE);
            case "fetch" -> body.fetch((Long) arguments[0]);
            case "body", "end", "bodyHandler", "pipe", "pipeTo", "collect", "blockingStream" -> {
                if (method.isDefault()) {
                    // It is made of the other methods, and must call ours.
                    return InvocationHandler.invokeDefault(proxy, method, arguments);
                }
                Future<?> future = method.getName().equals("body") ? body.whole() : body.end();
                Exchange own = exchange;
                return own == null ? future : own.watch(future);
            }
            default -> {
                return forward(proxy, method, arguments);
            }
        }
        return proxy;
    }
}
