package dev.fermata.vertx;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fermata.TaskLocal;
import dev.fermata.vertx.internal.Contexts;
import io.vertx.core.Context;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.HttpVersion;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Pauses a request while routes work on it, until somebody reads it or it has been answered. It outlasts a route that calls
 * {@code next()}, for the handlers after that. All but the static methods run on the request's context.
 */
final class BodyHold {
    /** The request of the route that the running task works for. */
    static final TaskLocal<HttpServerRequest> REQUEST = new TaskLocal<>();

    private static final long FIRST_PAUSE_MS = 2;
    private static final long LONGEST_PAUSE_MS = 200;

    private static final Map<HttpServerRequest, BodyHold> HELD = new ConcurrentHashMap<>();

    private final HttpServerRequest request;
    private final Context context;
    private final long bytesAtPause;
    private int routes;
    private volatile @Nullable Future<?> timer;

    private BodyHold(HttpServerRequest request, Context context) {
        this.request = request;
        this.context = context;
        bytesAtPause = request.bytesRead();
    }

    /** Holds the request until {@link #leave}. Returns null if there is no need. */
    static @Nullable BodyHold join(HttpServerRequest request, Context context) {
        BodyHold hold = HELD.get(request);
        if (hold == null) {
            if (request.isEnded() || Readers.hasReader(request)) {
                return null;
            }
            hold = new BodyHold(request, context);
            request.pause();
            HELD.put(request, hold);
            hold.checkAfter(LONGEST_PAUSE_MS);
        }
        hold.routes++;
        return hold;
    }

    /** Says that a route has ended. A later handler may begin to read at any time, and is likely to do so soon. */
    void leave() {
        routes--;
        check();
        checkAfter(FIRST_PAUSE_MS);
    }

    /** Called as a task begins to wait, which is mostly for what it has just asked of the request. */
    static void checkForRunningTask() {
        HttpServerRequest request = HELD.isEmpty() ? null : REQUEST.get();
        BodyHold hold = request == null ? null : HELD.get(request);
        if (hold != null && Readers.hasReader(hold.request)) {
            hold.release();
        }
    }

    /** Ends the hold and leaves the request paused, for a reader that steers it. */
    static void handOver(Object stream) {
        BodyHold hold = stream instanceof HttpServerRequest request ? HELD.get(request) : null;
        if (hold != null) {
            hold.end();
        }
    }

    /** Ends the hold, for a reader that expects the request to flow. */
    static void release(HttpServerRequest request) {
        BodyHold hold = HELD.get(request);
        if (hold != null && hold.end()) {
            hold.resume();
        }
    }

    private void check() {
        HttpServerResponse response = request.response();
        if (routes == 0 && (response.ended() || response.closed())) {
            // The connection can't take the next request before this one is through.
            release(request);
        } else if (Readers.hasReader(request)) {
            release();
        }
    }

    private void checkAfter(long pauseMs) {
        stopTimer();
        if (HELD.get(request) == this) {
            Runnable due = () -> {
                check();
                checkAfter(Math.min(pauseMs * 2, LONGEST_PAUSE_MS));
            };
            timer = Contexts.eventLoop(context).schedule(() -> onContext(due), pauseMs, MILLISECONDS);
        }
    }

    /** A hold must not stay in the map because its verticle has gone. */
    private void onContext(Runnable job) {
        try {
            context.runOnContext(nothing -> job.run());
        } catch (RuntimeException closed) {
            end();
        }
    }

    /** A reader that has fetched for itself by the next turn steers the request, and a resume would overrun it. */
    private void release() {
        if (end()) {
            onContext(() -> {
                // Only HTTP/1 counts a byte as it is delivered.
                boolean isHttp1 =
                        request.version() == HttpVersion.HTTP_1_1 || request.version() == HttpVersion.HTTP_1_0;
                if (!isHttp1 || request.bytesRead() == bytesAtPause) {
                    resume();
                }
            });
        }
    }

    private boolean end() {
        stopTimer();
        return HELD.remove(request, this);
    }

    private void stopTimer() {
        Future<?> pending = timer;
        if (pending != null) {
            pending.cancel(false);
        }
    }

    private void resume() {
        try {
            request.resume();
        } catch (IllegalStateException ended) {
            // An HTTP/2 request refuses once it has been read.
        }
    }
}
