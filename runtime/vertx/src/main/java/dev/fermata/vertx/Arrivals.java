package dev.fermata.vertx;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fermata.Asyncio;
import dev.fermata.adapter.Adapters;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.file.AsyncFile;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.WebSocket;
import io.vertx.core.net.NetSocket;
import io.vertx.core.shareddata.Lock;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Sees to the values of futures that hold a connection. One that reaches a waiter keeps its body, and one that reaches none
 * of its future's waiters is released.
 */
final class Arrivals {
    /** Those on values that have no stand-in. */
    private static final Claims OTHER_CLAIMS = new Claims(true);

    /** Such a future only wraps a value that somebody has already. */
    private static final Class<?> READY_MADE = Future.succeededFuture().getClass();

    private static final Set<Class<?>> CLOSED_IF_LATE = Set.of(NetSocket.class, WebSocket.class, AsyncFile.class);

    private static final ClassValue<Optional<Consumer<Object>>> RELEASE = new ClassValue<>() {
        @Override
        protected Optional<Consumer<Object>> computeValue(Class<?> type) {
            return Optional.ofNullable(releaseOf(type));
        }
    };

    private Arrivals() {}

    private static @Nullable Consumer<Object> releaseOf(Class<?> type) {
        if (HttpClientRequest.class.isAssignableFrom(type)) {
            return request -> Resets.reset((HttpClientRequest) request);
        } else if (HttpClientResponse.class.isAssignableFrom(type)) {
            return response -> KeptResponse.abandon((HttpClientResponse) response);
        } else if (Lock.class.isAssignableFrom(type)) {
            return lock -> ((Lock) lock).release();
        }
        // The clients for SQL, Redis and the like share no type, and none of them need be there.
        for (Class<?> face : Forwarder.interfacesOf(type)) {
            if (CLOSED_IF_LATE.contains(face) || face.getSimpleName().endsWith("Connection")) {
                try {
                    Method close = face.getMethod("close");
                    return connection -> Resets.call(close, connection);
                } catch (NoSuchMethodException notThisOne) {
                    // Try the next.
                }
            }
        }
        return null;
    }

    private static boolean isHeld(Object future, @Nullable Object value) {
        return value != null
                && future.getClass() != READY_MADE
                && RELEASE.get(value.getClass()).isPresent();
    }

    /** Returns what a waiter gets for the future's value. */
    static <T extends @Nullable Object> T claim(Object future, T value) {
        if (!isHeld(future, value)) {
            return value;
        }
        T kept = keep(value);
        claimsOn(kept).count(future, 1);
        return kept;
    }

    /** Leaves a mock alone, and what is kept already. */
    @SuppressWarnings("unchecked") // A stand-in has all of its interfaces.
    static <T extends @Nullable Object> T keep(T value) {
        if (value instanceof HttpClientResponse response && isVertxOwn(response)) {
            return (T) KeptResponse.of(response);
        } else if (value instanceof HttpClientRequest request && isVertxOwn(request)) {
            return (T) KeptRequest.of(request);
        }
        return value;
    }

    private static boolean isVertxOwn(Object value) {
        return value.getClass().getName().startsWith("io.vertx.core.http.impl.");
    }

    /** Takes back a value that was claimed and didn't reach the user's code. */
    static void discard(Object future, @Nullable Object value) {
        if (value != null && isHeld(future, value)) {
            claimsOn(value).count(future, -1);
            Runnable release = () -> releaseIfUnclaimed(future, value);
            if (!runOnContext(release)) {
                release.run();
            }
        }
    }

    /** Sees to a value whose waiter has left. The future's other listeners get their turn first. */
    static void cameLate(Object future, @Nullable Object value) {
        if (value == null || !isHeld(future, value)) {
            return;
        }
        Object kept = value instanceof HttpClientResponse ? keep(value) : value;
        Runnable release = () -> releaseIfUnclaimed(future, kept);
        if (!runOnContext(release) && !runOnLoop(release)) {
            CompletableFuture.delayedExecutor(10, MILLISECONDS).execute(release);
        }
    }

    private static boolean runOnContext(Runnable job) {
        Context context = Vertx.currentContext();
        return context != null && isAccepted(() -> context.runOnContext(nothing -> job.run()));
    }

    /** Queues the job behind the running step, or returns false if no loop will take it. */
    static boolean runOnLoop(Runnable job) {
        return Adapters.isLoopThread()
                && isAccepted(() -> Asyncio.getEventLoop().execute(job));
    }

    private static boolean isAccepted(Runnable submission) {
        try {
            submission.run();
            return true;
        } catch (RejectedExecutionException closed) {
            return false;
        }
    }

    /** Those of an HTTP call die with it. In one map for all, a busy client's would lengthen each garbage collection. */
    private static Claims claimsOn(@Nullable Object value) {
        InvocationHandler standIn = Forwarder.behind(value);
        if (standIn instanceof KeptResponse response) {
            return response.claims;
        } else if (standIn instanceof KeptRequest request) {
            return request.exchange.claims;
        }
        return value instanceof HttpClientRequest request && isVertxOwn(request)
                ? Exchange.of(request).claims
                : OTHER_CLAIMS;
    }

    private static void releaseIfUnclaimed(Object future, Object value) {
        if (claimsOn(value).takeUnclaimed(future)) {
            RELEASE.get(value.getClass()).ifPresent(release -> release.accept(value));
        }
    }
}
