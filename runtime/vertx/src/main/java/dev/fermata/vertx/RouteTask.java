package dev.fermata.vertx;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.adapter.Launch;
import dev.fermata.adapter.Origin;
import dev.fermata.annotations.Async;
import dev.fermata.vertx.internal.Contexts;
import io.vertx.core.Context;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpClosedException;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.StreamResetException;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;

/**
 * The task of one request. A response has room for one handler of each kind, and {@code RoutingContext.addEndHandler} would
 * replace the user's close and end handlers. So this takes only the exception handler, which hears of a lost client first.
 * Later code can replace that one in turn, so a task that runs for long also looks at its response now and then.
 */
final class RouteTask {
    private static final long CHECK_EVERY_MS = 200;

    private final RoutingContext routing;
    private final HttpServerResponse response;
    private final Context context;
    private final Drain drain;
    private final Launch<Void> launch;
    private volatile @Nullable BodyHold hold;
    private volatile boolean over;
    private volatile @Nullable Future<?> check;

    /** One that the code threw, which is a failure like any other. */
    private @Nullable CancellationException thrown;

    private RouteTask(RoutingContext routing) {
        this.routing = routing;
        response = routing.response();
        context = routing.vertx().getOrCreateContext();
        drain = new Drain(response, context);
        Origin origin =
                Origin.caller().with(BodyHold.REQUEST, routing.request()).with(Drain.OF_ROUTE, drain);
        launch = new Launch<>(origin, this::ended);
    }

    static Handler<RoutingContext> handler(RouteHandler handler) {
        return routing -> new RouteTask(routing).start(handler);
    }

    private void start(RouteHandler handler) {
        if (!response.ended()) {
            response.exceptionHandler(this::cancelIfLost);
        }
        if (isClientGone()) {
            return;
        }
        HttpServerRequest request = routing.request();
        if (request.isEnded() || Readers.canTell(request)) {
            launch.start(() -> run(handler, routing));
            // Only now, so that code which reads at once finds the request as it was. Nothing arrives during this call.
            if (!over || !response.ended()) {
                holdBody();
            }
        } else {
            holdBody();
            launch.start(() -> run(handler, WatchedRouting.of(routing)));
        }
        checkLater();
    }

    private void holdBody() {
        BodyHold joined = BodyHold.join(routing.request(), context);
        if (joined != null) {
            hold = joined;
            if (over) {
                leaveHold();
            }
        }
    }

    private void leaveHold() {
        BodyHold joined = hold;
        hold = null;
        if (joined != null) {
            joined.leave();
        }
    }

    @Async
    private Coroutine<Void> run(RouteHandler handler, RoutingContext given) throws Exception {
        try {
            return requireNonNull(handler.handle(given), "The route's handler returned null. Return done() instead.");
        } catch (CancellationException failure) {
            thrown = failure;
            throw failure;
        }
    }

    /** The response also hears of a body that can't be decoded, whose client still waits for an answer. */
    private void cancelIfLost(Throwable failure) {
        boolean isLost = failure instanceof HttpClosedException
                || failure instanceof StreamResetException
                || failure instanceof IOException
                || response.closed();
        if (isLost && !response.ended()) {
            launch.cancel();
        }
    }

    private boolean isClientGone() {
        // In this order, since ending a response may mark it closed.
        return response.closed() && !response.ended();
    }

    private void checkLater() {
        if (!over && !response.ended()) {
            ScheduledExecutorService eventLoop = Contexts.eventLoop(context);
            check = eventLoop.schedule(this::check, CHECK_EVERY_MS, MILLISECONDS);
        }
    }

    private void check() {
        if (isClientGone()) {
            launch.cancel();
        } else {
            checkLater();
        }
    }

    private void ended(Outcome<Void> outcome) {
        over = true;
        Future<?> pending = check;
        if (pending != null) {
            pending.cancel(false);
        }
        drain.routeEnded();
        if (hold != null) {
            Contexts.emit(context, this, RouteTask::leaveHold);
        }
        if (outcome instanceof Outcome.Failure<Void> failure) {
            Throwable cause = failure.exception();
            boolean cancelled = cause instanceof CancellationException && cause != thrown;
            Contexts.emit(context, cause, cancelled ? unused -> hangUp() : this::fail);
        }
    }

    /** If the cancel came from elsewhere, the client would wait for ever. */
    private void hangUp() {
        if (!response.ended() && !response.closed()) {
            Resets.reset(response);
        }
    }

    private void fail(Throwable failure) {
        if (response.ended()) {
            // A failure handler can only answer the client, and it is too late for that.
            Contexts.report(context, failure);
        }
        routing.fail(failure);
    }
}
