package dev.fermata.vertx;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.failed;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.suspend;

import dev.fermata.CancelledError;
import dev.fermata.Continuation;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.file.AsyncFile;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.WebSocketBase;
import io.vertx.core.net.NetSocket;
import io.vertx.core.streams.WriteStream;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What all the writers of one stream share. It holds no reference to the stream, which is its weak key. */
final class StreamWriter {
    /** A stream may never be full, so a writer lets other tasks run this often. */
    private static final int WRITES_PER_TURN = 128;

    private static final int MS_FOR_A_CLOSE = 50;

    /** Several maps, so that event loops rarely meet at a lock. */
    private static final List<Map<WriteStream<?>, StreamWriter>> WRITERS = Stream.generate(
                    () -> Collections.synchronizedMap(new WeakHashMap<WriteStream<?>, StreamWriter>()))
            .limit(64)
            .toList();

    private final Set<Continuation<Void>> waiting = new LinkedHashSet<>(0);
    private int writes;

    /** A failure that came while nobody waited. The next write throws it. */
    private @Nullable Throwable unseen;

    /** How often a write has thrown. */
    private volatile int thrown;

    /** What that count was when a failure last began its wait to be reported. */
    private int watchedAt = -1;

    /** Whether a reader has the stream's exception handler, and passes its failures on. */
    private volatile boolean hasReader;

    private StreamWriter() {}

    private static StreamWriter of(WriteStream<?> stream) {
        return WRITERS.get(Math.floorMod(System.identityHashCode(stream), WRITERS.size()))
                .computeIfAbsent(stream, key -> new StreamWriter());
    }

    /** A stream that is also read has one exception handler for both directions. Returns that handler. */
    static Handler<Throwable> shareFailures(WriteStream<?> stream, Handler<Throwable> reader) {
        if (confirmsWrites(stream)) {
            return reader;
        }
        StreamWriter writer = of(stream);
        writer.hasReader = true;
        return failure -> {
            reader.handle(failure);
            writer.fail(failure);
        };
    }

    @Async
    static <T> Coroutine<Void> write(WriteStream<T> stream, T item) {
        StreamWriter writer = of(stream);
        Throwable earlier = writer.takeUnseen();
        if (earlier != null) {
            return broken(stream, earlier);
        }
        Future<Void> written = stream.write(item);
        if (written.failed()) {
            writer.countThrown();
            return broken(stream, written.cause());
        }
        boolean full = stream.writeQueueFull();
        if (full && confirmsWrites(stream)) {
            try {
                await(VertxAsync.from(written));
            } catch (CancelledError cancel) {
                writer.watch(stream, written);
                throw cancel;
            } catch (Throwable failure) {
                writer.countThrown();
                return broken(stream, failure);
            }
            // The Netty of Vert.x 4.5 confirms a write before it takes it off the queue.
            return stream.writeQueueFull() ? sleep(0) : done();
        }
        if (!written.succeeded()) {
            writer.watch(stream, written);
        }
        if (full) {
            return suspend(waiter -> writer.waitForRoom(stream, waiter));
        }
        return writer.isTurnOver() ? sleep(0) : done();
    }

    /** Netty fails a write to a lost client some turns before it tells of the close, whose cancel a route must get instead. */
    @Async
    private static Coroutine<Void> broken(WriteStream<?> stream, Throwable failure) {
        if (stream instanceof HttpServerResponse response && failure instanceof IOException) {
            for (int waited = 0; waited < MS_FOR_A_CLOSE && !response.closed(); waited++) {
                await(sleepMs(1));
            }
        }
        return failed(failure);
    }

    /** Sees to it that the failure of a write which nobody waits for is thrown or reported. */
    private void watch(WriteStream<?> stream, Future<Void> written) {
        LateFailure late = LateFailure.ofRunningTask(stream instanceof HttpServerResponse);
        int thrownBefore = thrown;
        written.onFailure(failure -> {
            // A stream that breaks fails all the writes in its queue, and to hear of one is enough.
            if (thrown == thrownBefore && failOnce(failure, thrownBefore)) {
                late.reportUnless(() -> thrown != thrownBefore, failure);
            }
        });
    }

    /**
     * Whether the future of a write ends once the item has left the queue, and fails if the stream closes first. That is
     * better than the handlers: a socket that closes calls neither, and they may be in use.
     */
    private static boolean confirmsWrites(WriteStream<?> stream) {
        return stream instanceof HttpServerResponse
                || stream instanceof NetSocket
                || stream instanceof HttpClientRequest
                || stream instanceof WebSocketBase
                || stream instanceof AsyncFile;
    }

    private void waitForRoom(WriteStream<?> stream, Continuation<Void> waiter) {
        if (!hasReader) {
            stream.exceptionHandler(this::fail);
        }
        stream.drainHandler(nothing -> drained());
        Throwable failure;
        synchronized (this) {
            failure = takeUnseen();
            if (failure == null) {
                waiting.add(waiter);
            }
        }
        waiter.onCancel(() -> leave(waiter));
        if (failure != null) {
            waiter.fail(failure);
        } else if (!stream.writeQueueFull()) {
            // It drained on another thread before we listened.
            drained();
        }
    }

    @SuppressWarnings("NullAway") // Null is the only Void.
    private void drained() {
        for (Continuation<Void> waiter : takeWaiting()) {
            waiter.resume(null);
        }
    }

    /** Returns whether this is the first write to fail since one has thrown. */
    private boolean failOnce(Throwable failure, int thrownBefore) {
        fail(failure);
        synchronized (this) {
            boolean isFirst = watchedAt != thrownBefore;
            watchedAt = thrownBefore;
            return isFirst && thrown == thrownBefore;
        }
    }

    private void fail(Throwable failure) {
        List<Continuation<Void>> waiters;
        synchronized (this) {
            waiters = takeWaiting();
            if (!waiters.isEmpty()) {
                countThrown();
            } else if (unseen == null) {
                unseen = failure;
            }
        }
        for (Continuation<Void> waiter : waiters) {
            waiter.fail(failure);
        }
    }

    private synchronized void countThrown() {
        thrown = thrown + 1;
    }

    private synchronized List<Continuation<Void>> takeWaiting() {
        List<Continuation<Void>> all = List.copyOf(waiting);
        waiting.clear();
        return all;
    }

    private synchronized void leave(Continuation<Void> waiter) {
        waiting.remove(waiter);
    }

    private synchronized @Nullable Throwable takeUnseen() {
        Throwable failure = unseen;
        unseen = null;
        if (failure != null) {
            countThrown();
        }
        return failure;
    }

    private synchronized boolean isTurnOver() {
        return ++writes % WRITES_PER_TURN == 0;
    }
}
