package dev.fermata.vertx;

import dev.fermata.Task;
import io.vertx.core.Future;
import io.vertx.core.http.HttpClientRequest;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Knows who waits for the response to a client's request, and resets the request when a task that obtained it was the last
 * and is cancelled. A server that never answers would otherwise keep the connection from its pool. Tasks and futures are held
 * weakly, since they lead to the response, which {@link KeptBody} must see become unreachable.
 */
final class Exchange {
    /** By request, and by each future of its response. Every wait looks here, so there are several locks. */
    private static final List<Map<Object, WeakReference<Exchange>>> KNOWN =
            Stream.<Map<Object, WeakReference<Exchange>>>generate(
                            () -> Collections.synchronizedMap(new WeakHashMap<>()))
                    .limit(32)
                    .toList();

    final Claims claims;

    private final HttpClientRequest request;
    private final Set<Task<?>> owners = Collections.newSetFromMap(new WeakHashMap<>(2));

    private final Map<Future<?>, Awaits> futures = new WeakHashMap<>(4);
    private boolean hasCallback;
    private boolean isOver;
    private @Nullable KeptBody body;

    private Exchange(HttpClientRequest request, boolean isAnswered) {
        this.request = request;
        // An earlier exchange of an answered request may have been forgotten.
        claims = new Claims(!isAnswered);
    }

    private static Map<Object, WeakReference<Exchange>> shelf(Object key) {
        return KNOWN.get(System.identityHashCode(key) % KNOWN.size());
    }

    /** All stand-ins for one request share it. */
    static Exchange of(HttpClientRequest request) {
        boolean isAnswered = request.response().isComplete();
        Map<Object, WeakReference<Exchange>> shelf = shelf(request);
        synchronized (shelf) {
            Exchange exchange = find(request);
            if (exchange == null) {
                exchange = new Exchange(request, isAnswered);
                shelf.put(request, new WeakReference<>(exchange));
            }
            return exchange;
        }
    }

    static @Nullable Exchange find(Object key) {
        WeakReference<Exchange> known = shelf(key).get(key);
        return known == null ? null : known.get();
    }

    /** Says that the future is one of the response or of its body. */
    <T> Future<T> watch(Future<T> future) {
        synchronized (this) {
            if (isOver) {
                return future;
            }
            futures.putIfAbsent(future, new Awaits(0, 0));
        }
        shelf(future).put(future, new WeakReference<>(this));
        return future;
    }

    synchronized void obtainedBy(Task<?> task) {
        owners.add(task);
    }

    void answeredWith(KeptBody kept) {
        synchronized (this) {
            body = kept;
        }
        kept.whenEnded(this::forget);
    }

    /** There is nothing left to reset. Left to the collector, the entries of a busy client would fill the maps. */
    private void forget() {
        List<Object> keys;
        synchronized (this) {
            isOver = true;
            keys = new ArrayList<>(futures.keySet());
        }
        keys.add(request);
        keys.forEach(key -> shelf(key).remove(key));
    }

    /** Says that a callback waits for the response, past the futures that this watches. */
    synchronized void callbackAdded() {
        hasCallback = true;
    }

    synchronized void awaitBegan(Future<?> future, boolean addsListener) {
        futures.merge(future, new Awaits(1, addsListener ? 1 : 0), Awaits::plus);
    }

    /** The lock is never held during a call of Vert.x. */
    void awaitCancelled(Future<?> future, @Nullable Task<?> task) {
        Map<Future<?>, Awaits> watched;
        KeptBody kept;
        synchronized (this) {
            futures.merge(future, new Awaits(-1, 0), Awaits::plus);
            if (!owners.contains(task) || (hasCallback && body == null)) {
                return;
            }
            watched = new HashMap<>(futures);
            kept = body;
        }
        if (future.isComplete()
                || watched.entrySet().stream().anyMatch(each -> isWanted(each.getKey(), each.getValue()))) {
            return;
        }
        if (kept != null) {
            kept.abandonUnlessHandled();
        } else if (!request.response().isComplete() && !request.isFollowRedirects()) {
            // After a redirect, which doesn't show, a reset would hit a connection that is back in the pool.
            Resets.reset(request);
        }
    }

    private static boolean isWanted(Future<?> future, Awaits awaits) {
        return !future.isComplete() && (awaits.uncancelled > 0 || Listeners.count(future) > awaits.listeners);
    }

    /** Those of one future. A cancelled one leaves its listener behind. */
    private record Awaits(int uncancelled, int listeners) {
        Awaits plus(Awaits other) {
            return new Awaits(uncancelled + other.uncancelled, listeners + other.listeners);
        }
    }
}
