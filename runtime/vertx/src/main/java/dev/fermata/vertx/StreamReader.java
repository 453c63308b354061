package dev.fermata.vertx;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.suspend;
import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncIterator;
import dev.fermata.Asyncio;
import dev.fermata.Continuation;
import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.Task;
import dev.fermata.adapter.Adapters;
import dev.fermata.annotations.Async;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.parsetools.JsonParser;
import io.vertx.core.parsetools.RecordParser;
import io.vertx.core.streams.ReadStream;
import io.vertx.core.streams.WriteStream;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.RejectedExecutionException;
import org.jspecify.annotations.Nullable;

/**
 * A read stream as an iterator. The stream may call from another thread, so a lock guards the state. It is never held
 * during a call of the stream or of a waiter, since either may call back.
 */
final class StreamReader<T> implements AsyncIterator<T> {
    /** A stream may always have an item ready, so the reader lets other tasks run this often. */
    private static final int ITEMS_PER_TURN = 128;

    /** A pause is no hard limit for every stream, so this many items beyond the prefetch are accepted. */
    private static final int MAX_SURPLUS = 1024;

    /** The number puts an item that was handed back in its old place. */
    private record Item<T>(long number, T value) {}

    private record User(Task<?> task, Loop loop) {}

    private final ReadStream<T> stream;
    private final int prefetch;
    private final Queue<Item<T>> items = new PriorityQueue<>(Comparator.comparingLong(Item::number));
    private final Queue<Take> waiting = new ArrayDeque<>();
    private volatile long received;
    private int demand;
    private int takes;
    private boolean ended;
    private boolean hasReachedEnd;
    private volatile boolean isDropping;

    /** The task that last used a server's request, unless that has left its loop. */
    private volatile @Nullable User user;

    /** It may be set before the end, while the items that came before it are fetched. */
    private @Nullable Throwable failure;

    private StreamReader(ReadStream<T> stream, int prefetch) {
        this.stream = stream;
        this.prefetch = prefetch;
    }

    static <T> AsyncIterator<T> takeOver(ReadStream<T> stream, int prefetch) {
        StreamReader<T> reader = new StreamReader<>(stream, prefetch);
        Handler<Throwable> onFailure = failure -> Failures.pass(failure, reader::fail);
        BodyHold.handOver(stream);
        stream.pause();
        stream.exceptionHandler(
                stream instanceof WriteStream<?> duplex ? StreamWriter.shareFailures(duplex, onFailure) : onFailure);
        stream.endHandler(nothing -> reader.reachEnd());
        // Last, because this starts some streams.
        stream.handler(reader::receive);
        reader.noteUser();
        Drain.watch(stream, reader);
        return reader;
    }

    private void noteUser() {
        if (stream instanceof HttpServerRequest) {
            Task<?> running = RunningTask.orNull();
            synchronized (this) {
                user = running == null ? null : new User(running, Asyncio.getEventLoop());
            }
        }
    }

    /** Only its own loop may ask a task, so the answer may come after this has returned. */
    private void forgetUserIfDone() {
        User last = user;
        if (last == null) {
            return;
        }
        try {
            last.loop.execute(() -> {
                if (last.task.isDone()) {
                    forget(last);
                }
            });
        } catch (RejectedExecutionException loopEnded) {
            forget(last);
        }
    }

    private synchronized void forget(User last) {
        if (last.equals(user)) {
            user = null;
        }
    }

    synchronized boolean hasReachedEnd() {
        return hasReachedEnd;
    }

    /** Lets the stream run out, unless a task still reads it. One that comes back to it gets a failure, not a short body. */
    boolean dropRestIfLeft() {
        forgetUserIfDone();
        synchronized (this) {
            if (!waiting.isEmpty() || user != null) {
                return false;
            }
            isDropping = true;
            if (!ended && failure == null) {
                failure = new IllegalStateException(
                        "The rest of the request's body was dropped, since its route had ended"
                                + " and it was answered. Read the body before the route ends.");
            }
            ended = true;
        }
        // Not resume(), which would overrun a reader that has taken the stream over since.
        fetchToDrop(Adapters.DEFAULT_PREFETCH);
        return true;
    }

    private void fetchToDrop(int amount) {
        try {
            stream.fetch(amount);
        } catch (IllegalStateException justEnded) {
            // As in pause().
        }
    }

    @Override
    public Coroutine<Optional<T>> next() {
        noteUser();
        Take take = new Take();
        Coroutine<Optional<T>> item = suspend(take::start);
        return isTurnOver() ? Asyncio.from(afterOtherTasks(item), unused -> take.handBack()) : item;
    }

    private synchronized boolean isTurnOver() {
        return ++takes % ITEMS_PER_TURN == 0;
    }

    @Async
    private Coroutine<Optional<T>> afterOtherTasks(Coroutine<Optional<T>> item) {
        await(sleep(0));
        return item;
    }

    @Async
    @Override
    public Coroutine<Void> stop() {
        synchronized (this) {
            demand = 0;
            user = null;
            if (isDropping || (ended ? failure == null : failure != null)) {
                return done();
            }
        }
        pause();
        return done();
    }

    private void pause() {
        try {
            stream.pause();
        } catch (IllegalStateException justEnded) {
            // An HTTP/2 request refuses once it has ended, which its own thread may be about to tell us.
        }
    }

    private void receive(@Nullable T value) {
        if (isDropping) {
            fetchToDrop(1);
            return;
        }
        Throwable broken = null;
        synchronized (this) {
            if (ended) {
                return;
            }
            if (value == null) {
                broken =
                        new NullPointerException(stream.getClass().getName() + " emitted null, which can't be an item");
            } else if (failure == null && items.size() - MAX_SURPLUS >= prefetch) {
                broken = new IllegalStateException(stream.getClass().getName() + " emitted " + MAX_SURPLUS
                        + " items more than were fetched. A ReadStream must obey pause() and fetch().");
            } else {
                demand = Math.max(0, demand - 1);
                items.add(new Item<>(received, value));
                received = received + 1;
            }
        }
        if (broken == null) {
            serve();
        } else {
            end(broken);
        }
    }

    private void fail(Throwable cause) {
        // Vert.x's streams emit in a later turn than the fetch. Any other that owes us items has none.
        boolean emitsLater = stream.getClass().getName().startsWith("io.vertx.") && !isParser();
        boolean mayHoldItems;
        synchronized (this) {
            if (ended || failure != null) {
                return;
            }
            failure = cause;
            mayHoldItems = emitsLater || demand == 0;
        }
        if (mayHoldItems) {
            Backlog.fetch(stream, emitsLater ? Backlog.OF_A_CONNECTION : MAX_SURPLUS, () -> received, () -> end(cause));
        } else {
            end(cause);
        }
    }

    private boolean isParser() {
        return stream instanceof JsonParser || stream instanceof RecordParser;
    }

    private void reachEnd() {
        synchronized (this) {
            hasReachedEnd = true;
        }
        end(null);
    }

    private void end(@Nullable Throwable cause) {
        boolean first;
        synchronized (this) {
            first = !ended;
            if (first) {
                ended = true;
                failure = failure == null ? cause : failure;
            }
        }
        if (first && cause != null) {
            // Some streams go on after a failure, and nobody would take their items.
            pause();
        }
        serve();
    }

    /** Tops up the demand once half of it is used. */
    private void fetch() {
        int more;
        boolean signalDue;
        synchronized (this) {
            int held = demand + items.size();
            if (ended || failure != null || held > prefetch / 2) {
                return;
            }
            more = prefetch - held;
            signalDue = demand > 0;
            demand += more;
        }
        try {
            stream.fetch(more);
        } catch (RuntimeException refusal) {
            // As in pause(), the end may be on its way. If an item comes instead, the next fetch is refused too.
            synchronized (this) {
                demand = Math.max(0, demand - more);
            }
            if (!signalDue || !(refusal instanceof IllegalStateException)) {
                end(refusal);
            }
        }
    }

    private void serve() {
        while (true) {
            Take take;
            Item<T> item;
            Throwable cause;
            boolean othersWait;
            synchronized (this) {
                if (waiting.isEmpty() || (items.isEmpty() && !ended)) {
                    return;
                }
                take = waiting.remove();
                item = items.poll();
                take.item = item;
                cause = failure;
                othersWait = !waiting.isEmpty();
            }
            take.end(item, cause);
            if (othersWait) {
                fetch();
            }
        }
    }

    /** One call of {@code next()}. */
    private final class Take {
        private @Nullable Continuation<Optional<T>> waiter;

        /** What it was served, unless it has handed that back. */
        private @Nullable Item<T> item;

        void start(Continuation<Optional<T>> continuation) {
            waiter = continuation;
            // On a cancel too, so that an item which is just being served is back before the task asks again.
            continuation.onCancel(this::handBack);
            continuation.onDiscard(unused -> handBack());
            synchronized (StreamReader.this) {
                waiting.add(this);
            }
            fetch();
            serve();
        }

        void end(@Nullable Item<T> served, @Nullable Throwable cause) {
            Continuation<Optional<T>> continuation = requireNonNull(waiter);
            if (served != null) {
                continuation.resume(Optional.of(served.value()));
            } else if (cause == null) {
                continuation.resume(Optional.empty());
            } else {
                continuation.fail(cause);
            }
        }

        void handBack() {
            synchronized (StreamReader.this) {
                if (item == null) {
                    waiting.remove(this);
                    return;
                }
                items.add(item);
                item = null;
            }
            serve();
        }
    }
}
