package dev.fermata.vertx;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.fermata.vertx.internal.Contexts;
import io.vertx.core.AsyncResult;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientResponse;
import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a response's chunks and its end until somebody reads them. Pausing the response won't do, since one that is never
 * read would keep its connection from the pool. A reader may call from any thread, and is called on the response's context.
 * The lock is never held during a call of the reader or of the response.
 */
final class KeptBody implements Handler<Buffer> {
    /** With no reader, the response is paused once this much is kept. */
    private static final int MAX_UNREAD_BYTES = 16 << 20;

    private final HttpClientResponse source;
    private final Queue<Buffer> chunks = new ArrayDeque<>(4);
    private WeakReference<HttpClientResponse> user = new WeakReference<>(null);
    private long keptBytes;
    private volatile long received;

    /** The response's own, which is known from its first signal on. */
    private volatile @Nullable Context context;

    private volatile @Nullable Runnable afterEnd;

    /** Null until the response has ended or failed. */
    private @Nullable AsyncResult<Void> outcome;

    /** At first it may be, by the code that passed it on. Only the context's thread uses it. */
    private boolean isSourcePaused = true;

    private long demand = Long.MAX_VALUE;
    private @Nullable Handler<Buffer> onChunk;
    private @Nullable Handler<Void> onEnd;
    private @Nullable Handler<Throwable> onFailure;
    private @Nullable Promise<Buffer> whole;
    private @Nullable Promise<Void> end;
    private final Buffer collected = Buffer.buffer();

    /** Whether somebody waits for the end, and so does without any chunk that has no handler. */
    private boolean isEndWanted;

    KeptBody(HttpClientResponse source) {
        this.source = source;
    }

    /** Takes over the response for as long as its user can be reached. Returns false if it has ended. */
    boolean start(WeakReference<HttpClientResponse> reachable) {
        user = reachable;
        try {
            source.handler(this);
            source.end().onComplete(this::sourceEnded);
            return true;
        } catch (IllegalStateException ended) {
            return false;
        }
    }

    WeakReference<HttpClientResponse> user() {
        return user;
    }

    /** The action is not run if the response has ended already. */
    void whenEnded(Runnable action) {
        afterEnd = action;
    }

    void handler(@Nullable Handler<Buffer> handler) {
        change(() -> onChunk = handler);
    }

    void exceptionHandler(@Nullable Handler<Throwable> handler) {
        change(() -> onFailure = handler);
    }

    void endHandler(@Nullable Handler<Void> handler) {
        change(() -> onEnd = handler);
        if (handler != null) {
            afterThisStep(() -> change(() -> isEndWanted = true));
        }
    }

    /** A task on another thread must have the time to set its other handlers too. */
    private static void afterThisStep(Runnable action) {
        if (!Arrivals.runOnLoop(action)) {
            action.run();
        }
    }

    synchronized void pause() {
        demand = 0;
    }

    void fetch(long amount) {
        if (amount < 0) {
            throw new IllegalArgumentException("Invalid amount: " + amount);
        }
        change(() -> demand = demand + amount < 0 ? Long.MAX_VALUE : demand + amount);
        if (context == null) {
            // If it came paused, it has yet to send the signal that would resume it.
            source.resume();
        }
    }

    Future<Buffer> whole() {
        Promise<Buffer> promise;
        synchronized (this) {
            whole = promise = whole == null ? newPromise() : whole;
        }
        serveSoon();
        return promise.future();
    }

    Future<Void> end() {
        Promise<Void> promise;
        synchronized (this) {
            end = promise = end == null ? newPromise() : end;
            isEndWanted = true;
        }
        serveSoon();
        return promise.future();
    }

    private <T> Promise<T> newPromise() {
        return Contexts.promise(context == null ? Vertx.currentContext() : context);
    }

    /** Frees the connection, unless the response has done so or has a reader. */
    void abandon() {
        synchronized (this) {
            if (outcome != null || hasReader()) {
                return;
            }
        }
        Resets.reset(source.request());
    }

    /** As {@link #abandon}, once nobody waits for the futures that this has given out. */
    void abandonUnlessHandled() {
        synchronized (this) {
            if (outcome != null || onChunk != null || onEnd != null) {
                return;
            }
        }
        Resets.reset(source.request());
    }

    private boolean hasReader() {
        return onChunk != null || whole != null || isEndWanted;
    }

    private void change(Runnable change) {
        synchronized (this) {
            change.run();
        }
        serveSoon();
    }

    private void serveSoon() {
        Context own = context;
        try {
            if (own != null) {
                own.runOnContext(nothing -> serve());
            }
        } catch (RejectedExecutionException closed) {
            serve();
        }
    }

    /** Takes a chunk from the response. */
    @Override
    public void handle(Buffer chunk) {
        synchronized (this) {
            context = context == null ? Vertx.currentContext() : context;
            chunks.add(chunk);
            keptBytes += chunk.length();
            received = received + 1;
        }
        serve();
    }

    private void sourceEnded(AsyncResult<Void> how) {
        context = context == null ? Vertx.currentContext() : context;
        Runnable note = () -> {
            synchronized (this) {
                outcome = how;
            }
            Runnable action = afterEnd;
            if (action != null) {
                action.run();
            }
            serve();
        };
        if (how.failed()) {
            Backlog.fetch(source, Backlog.OF_A_CONNECTION, () -> received, note);
        } else {
            note.run();
        }
    }

    private void serve() {
        for (Runnable signal = nextSignal(); signal != null; signal = nextSignal()) {
            Context own = context;
            if (own == null) {
                signal.run();
            } else {
                try {
                    signal.run();
                } catch (Throwable thrown) {
                    Contexts.report(own, thrown);
                }
            }
        }
        steerSource();
    }

    /** Takes the next call that the reader is due. */
    @SuppressWarnings("NullAway") // Null is the only Void.
    private synchronized @Nullable Runnable nextSignal() {
        if (!chunks.isEmpty()) {
            return demand > 0 && hasReader() ? takeChunk() : null;
        }
        AsyncResult<Void> how = outcome;
        if (how == null || (how.succeeded() && demand == 0)) {
            return null;
        }
        Handler<Void> ended = onEnd;
        Handler<Throwable> failed = onFailure;
        Promise<Buffer> body = whole;
        Promise<Void> over = end;
        if (how.succeeded() && ended != null) {
            onEnd = null;
            return () -> ended.handle(null);
        } else if (how.failed() && failed != null) {
            onFailure = null;
            return () -> failed.handle(how.cause());
        } else if (body != null && !body.future().isComplete()) {
            return () -> body.handle(how.map(collected));
        } else if (over != null && !over.future().isComplete()) {
            return () -> over.handle(how);
        }
        return null;
    }

    private Runnable takeChunk() {
        Buffer chunk = chunks.remove();
        keptBytes -= chunk.length();
        if (demand != Long.MAX_VALUE) {
            demand--;
        }
        if (whole != null) {
            collected.appendBuffer(chunk);
        }
        Handler<Buffer> handler = onChunk;
        return handler == null ? () -> {} : () -> handler.handle(chunk);
    }

    private void steerSource() {
        boolean isFull;
        synchronized (this) {
            isFull = demand == 0 ? !chunks.isEmpty() : keptBytes >= MAX_UNREAD_BYTES;
            if (outcome != null || isFull == isSourcePaused) {
                return;
            }
            isSourcePaused = isFull;
        }
        if (source.end().failed()) {
            // Its backlog is being fetched.
            return;
        }
        if (isFull) {
            source.pause();
            watchUser();
        } else {
            source.resume();
        }
    }

    /** A full response that nobody can reach any more would keep its connection for ever. */
    @SuppressWarnings("FutureReturnValueIgnored") // It ends by itself.
    private void watchUser() {
        Context own = context;
        synchronized (this) {
            if (own == null || outcome != null || hasReader()) {
                return;
            }
        }
        if (user.refersTo(null)) {
            abandon();
        } else {
            Contexts.eventLoop(own).schedule(this::watchUser, 1, SECONDS);
        }
    }
}
