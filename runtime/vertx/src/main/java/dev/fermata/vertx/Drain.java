package dev.fermata.vertx;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fermata.TaskLocal;
import dev.fermata.vertx.internal.Contexts;
import io.vertx.core.Context;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Drops the rest of a body that a route began to iterate, once the route has ended and the request is answered. A paused
 * request would keep its connection from taking the next one, and from noticing a close.
 */
final class Drain {
    /** That of the route that the running task works for. */
    static final TaskLocal<Drain> OF_ROUTE = new TaskLocal<>();

    private static final long FIRST_PAUSE_MS = 2;
    private static final long LONGEST_PAUSE_MS = 200;

    private final HttpServerResponse response;
    private final Context context;
    private @Nullable StreamReader<?> reader;
    private boolean hasRouteEnded;

    Drain(HttpServerResponse response, Context context) {
        this.response = response;
        this.context = context;
    }

    /** Takes note of the reader if the stream is the request of the running task's route. */
    static void watch(Object stream, StreamReader<?> reader) {
        if (stream instanceof HttpServerRequest request) {
            Drain drain = OF_ROUTE.get();
            if (drain != null && drain.response == request.response()) {
                drain.readBy(reader);
            }
        }
    }

    private synchronized void readBy(StreamReader<?> latest) {
        reader = latest;
        if (hasRouteEnded) {
            checkAfter(latest, FIRST_PAUSE_MS);
        }
    }

    synchronized void routeEnded() {
        hasRouteEnded = true;
        if (reader != null) {
            checkAfter(reader, FIRST_PAUSE_MS);
        }
    }

    /** It polls, since a later handler may answer, and the response's end handlers are the user's. */
    @SuppressWarnings("FutureReturnValueIgnored") // It ends by itself.
    private void checkAfter(StreamReader<?> watched, long pauseMs) {
        if (watched.hasReachedEnd()) {
            return;
        }
        try {
            Contexts.eventLoop(context).schedule(() -> check(watched, pauseMs), pauseMs, MILLISECONDS);
        } catch (RejectedExecutionException shutDown) {
            // The connection has gone with it.
        }
    }

    private void check(StreamReader<?> watched, long pauseMs) {
        if (!isLatest(watched)) {
            return;
        }
        boolean isAnswered = response.ended() || response.closed();
        if (!isAnswered || !watched.dropRestIfLeft()) {
            checkAfter(watched, Math.min(pauseMs * 2, LONGEST_PAUSE_MS));
        }
    }

    private synchronized boolean isLatest(StreamReader<?> watched) {
        return reader == watched;
    }
}
