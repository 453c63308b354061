package dev.fermata.vertx;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.sleepMs;

import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.adapter.Launch;
import dev.fermata.annotations.Async;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.WebSocketBase;
import io.vertx.core.streams.Pipe;
import io.vertx.core.streams.WriteStream;
import java.nio.channels.ClosedChannelException;
import java.util.function.BooleanSupplier;

/**
 * Vert.x's own pipe, with two things more. That one hears of a lost client only when a write fails, which never comes while the
 * generator waits. And it ends an HTTP message after a failure as it does after the last item, so the peer would take half of
 * it for the whole.
 */
final class GeneratorPipe<T> implements Pipe<T> {
    private static final long CHECK_EVERY_MS = 200;

    private final GeneratorStream<T> source;
    private final Pipe<T> plain;
    private volatile boolean endsOnFailure = true;

    GeneratorPipe(GeneratorStream<T> source, Pipe<T> plain) {
        this.source = source;
        this.plain = plain.endOnFailure(false);
    }

    @Override
    public Pipe<T> endOnFailure(boolean end) {
        endsOnFailure = end;
        return this;
    }

    @Override
    public Pipe<T> endOnSuccess(boolean end) {
        plain.endOnSuccess(end);
        return this;
    }

    @Override
    public Pipe<T> endOnComplete(boolean end) {
        return endOnSuccess(end).endOnFailure(end);
    }

    @Override
    public Future<Void> to(WriteStream<T> destination) {
        Future<Void> piped = plain.to(destination);
        if (destination instanceof HttpServerResponse response) {
            watch(piped, () -> response.closed() && !response.ended());
        } else if (destination instanceof WebSocketBase socket) {
            watch(piped, socket::isClosed);
        }
        return piped.recover(
                failure -> endsOnFailure ? endAsFailed(destination, failure) : Future.failedFuture(failure));
    }

    /** It overrides a method that only Vert.x 4 has. */
    public void to(WriteStream<T> destination, Handler<AsyncResult<Void>> ended) {
        to(destination).onComplete(ended);
    }

    @Override
    public void close() {
        source.leave();
        plain.close();
    }

    /** It polls, since the destination has room for one close handler, which is the user's. */
    private void watch(Future<Void> piped, BooleanSupplier isGone) {
        Launch<Void> watch = new Launch<>(outcome -> {
            if (outcome instanceof Outcome.Success<Void> && !piped.isComplete()) {
                source.abort(new ClosedChannelException());
            }
        });
        piped.onComplete(ended -> watch.cancel());
        watch.start(() -> until(isGone));
    }

    @Async
    private static Coroutine<Void> until(BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            await(sleepMs(CHECK_EVERY_MS));
        }
        return done();
    }

    private static Future<Void> endAsFailed(WriteStream<?> destination, Throwable failure) {
        try {
            if (destination instanceof HttpServerResponse response) {
                breakOff(response);
            } else if (destination instanceof HttpClientRequest request) {
                Resets.reset(request, failure);
            } else {
                return destination.end().transform(ended -> Future.failedFuture(failure));
            }
        } catch (RuntimeException closed) {
            failure.addSuppressed(closed);
        }
        return Future.failedFuture(failure);
    }

    private static void breakOff(HttpServerResponse response) {
        if (response.ended() || response.closed()) {
            return;
        }
        if (response.headWritten()) {
            Resets.reset(response);
        } else {
            response.headers().remove("Content-Length");
            response.setStatusCode(500).end();
        }
    }
}
