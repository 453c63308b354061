package dev.fermata.vertx;

import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncIterator;
import dev.fermata.Asyncio;
import dev.fermata.ExceptionContext;
import dev.fermata.Outcome;
import dev.fermata.adapter.Adapters;
import dev.fermata.adapter.Launch;
import dev.fermata.adapter.Origin;
import dev.fermata.vertx.internal.Contexts;
import io.vertx.core.AsyncResult;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.core.streams.Pipe;
import io.vertx.core.streams.ReadStream;
import io.vertx.core.streams.WriteStream;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Flow;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The items of an iterator as a stream. A task takes them one at a time, so it is at most one item ahead of a pause. All methods
 * are safe from any thread, and no handler is called under the lock.
 */
final class GeneratorStream<T> implements ReadStream<T> {
    /** Null once somebody has taken it, to read or to stop it. */
    private final AtomicReference<@Nullable AsyncIterator<T>> items;

    private @Nullable Handler<T> handler;
    private @Nullable Handler<Void> endHandler;
    private @Nullable Handler<Throwable> exceptionHandler;
    private long demand = Long.MAX_VALUE;

    /** Null until it has a handler. */
    private @Nullable Reader reader;

    private boolean isIterated;
    private boolean isLeft;

    GeneratorStream(AsyncIterator<T> items) {
        this.items = new AtomicReference<>(items);
    }

    /** For {@code iterate}, which then runs the generator itself. Null if the stream is being read through a handler. */
    synchronized @Nullable AsyncIterator<T> takeOver(int prefetch) {
        if (reader != null) {
            return null;
        }
        checkUnread();
        isIterated = true;
        AsyncIterator<T> taken = requireNonNull(items.getAndSet(null));
        return Asyncio.iterate(Asyncio.publish(() -> taken), prefetch);
    }

    private void checkUnread() {
        if (isIterated || isLeft || (reader != null && reader.isEndTold)) {
            throw new IllegalStateException(
                    "This stream has been read or closed, and its generator runs only once. Ask for a new one.");
        }
    }

    @Override
    public ReadStream<T> handler(@Nullable Handler<T> given) {
        Reader first;
        boolean leaves;
        synchronized (this) {
            if (given != null) {
                checkUnread();
            }
            handler = given;
            leaves = given == null && reader != null;
            first = given != null && reader == null ? new Reader() : null;
            reader = first != null ? first : reader;
        }
        if (first != null) {
            first.start();
        } else if (leaves) {
            leave();
        }
        return this;
    }

    @Override
    public ReadStream<T> endHandler(@Nullable Handler<Void> given) {
        return change(() -> endHandler = given);
    }

    @Override
    public ReadStream<T> exceptionHandler(@Nullable Handler<Throwable> given) {
        return change(() -> exceptionHandler = given);
    }

    @Override
    public synchronized ReadStream<T> pause() {
        demand = 0;
        return this;
    }

    @Override
    public ReadStream<T> resume() {
        return fetch(Long.MAX_VALUE);
    }

    @Override
    public ReadStream<T> fetch(long amount) {
        if (amount < 0) {
            throw new IllegalArgumentException("The amount to fetch must be 0 or more, not " + amount);
        }
        return change(() -> demand = demand + amount < 0 ? Long.MAX_VALUE : demand + amount);
    }

    private ReadStream<T> change(Runnable change) {
        Reader current;
        synchronized (this) {
            change.run();
            current = isLeft ? null : reader;
        }
        if (current != null) {
            current.wake();
        }
        return this;
    }

    @Override
    public Pipe<T> pipe() {
        return new GeneratorPipe<>(this, ReadStream.super.pipe());
    }

    @Override
    public Future<Void> pipeTo(WriteStream<T> destination) {
        return pipe().to(destination);
    }

    /** It overrides a method that only Vert.x 4 has. */
    public void pipeTo(WriteStream<T> destination, Handler<AsyncResult<Void>> ended) {
        pipeTo(destination).onComplete(ended);
    }

    /** The reader has gone, so the generator is cancelled, and no handler hears of it again. */
    void leave() {
        Reader current;
        synchronized (this) {
            if (isLeft) {
                return;
            }
            isLeft = true;
            current = reader != null ? reader : new Reader();
        }
        current.stop();
        current.wake();
    }

    /** Cancels the generator, and fails the stream for the reader's own reason. */
    void abort(Throwable reason) {
        Reader current;
        synchronized (this) {
            current = requireNonNull(reader);
        }
        current.abort(reason);
    }

    /** The subscription of the code that set the first handler. The stream's lock guards it. */
    private final class Reader implements Flow.Subscriber<T> {
        private final @Nullable Context context = Vertx.currentContext();

        /** For an iterator that was never asked for an item. It is made now, to get the loop that would have asked. */
        private final Launch<Void> stopping = new Launch<>(outcome -> {
            if (outcome instanceof Outcome.Failure<Void> failed) {
                report(failed.exception());
            }
        });

        private Flow.@Nullable Subscription subscription;
        private boolean isStopped;
        private boolean hasAsked;

        /** Whether a handler is running, or else the code that sets them, so that nothing may be handed over. */
        private boolean isBusy = true;

        /** An item that has come, and waits for its turn or for demand. */
        private @Nullable T item;

        private boolean hasEnded;
        private @Nullable Throwable failure;
        private boolean isEndTold;
        private boolean isFailureReported;

        void start() {
            Adapters.publish(Origin.caller(), this::takeItems, this, dropped -> {});
            // The caller sets its other handlers, or pauses, after this one.
            Handler<Void> begin = nothing -> {
                setIdle();
                flow();
            };
            if (context == null) {
                begin.handle(null);
            } else {
                context.runOnContext(begin);
            }
        }

        private AsyncIterator<T> takeItems() {
            AsyncIterator<T> taken = items.getAndSet(null);
            return taken != null ? taken : Asyncio.end();
        }

        @Override
        public void onSubscribe(Flow.Subscription given) {
            boolean isWanted;
            synchronized (GeneratorStream.this) {
                subscription = given;
                isWanted = !isStopped;
            }
            if (!isWanted) {
                given.cancel();
            }
        }

        @Override
        public void onNext(T next) {
            synchronized (GeneratorStream.this) {
                hasAsked = false;
                item = isStopped ? null : next;
            }
            wake();
        }

        @Override
        public void onComplete() {
            end(null);
        }

        @Override
        public void onError(Throwable thrown) {
            stopIfUnread();
            end(thrown);
        }

        private void end(@Nullable Throwable thrown) {
            boolean isFirst;
            synchronized (GeneratorStream.this) {
                isFirst = !hasEnded;
                hasEnded = true;
                failure = isFirst ? thrown : failure;
            }
            if (isFirst) {
                wake();
            } else if (thrown != null) {
                report(thrown);
            }
        }

        void abort(Throwable reason) {
            Throwable overtaken;
            synchronized (GeneratorStream.this) {
                overtaken = isEndTold ? null : failure;
                hasEnded = true;
                failure = reason;
            }
            stop();
            if (overtaken != null) {
                report(overtaken);
            }
            wake();
        }

        void stop() {
            Flow.Subscription current;
            synchronized (GeneratorStream.this) {
                isStopped = true;
                item = null;
                current = subscription;
            }
            if (current != null) {
                current.cancel();
            }
            stopIfUnread();
        }

        private void stopIfUnread() {
            AsyncIterator<T> unread = items.getAndSet(null);
            if (unread != null) {
                stopping.start(unread::stop);
            }
        }

        void wake() {
            if (context == null) {
                flow();
                return;
            }
            try {
                Contexts.emit(context, this, Reader::flow);
            } catch (RejectedExecutionException closed) {
                flow();
            }
        }

        private void setIdle() {
            synchronized (GeneratorStream.this) {
                isBusy = false;
            }
        }

        /** Hands over what has come, and then asks for the next item or tells of the end. */
        private void flow() {
            handOverItem();
            Runnable next;
            synchronized (GeneratorStream.this) {
                next = isBusy || item != null ? null : hasEnded ? ending() : asking();
            }
            if (next != null) {
                next.run();
            }
        }

        private void handOverItem() {
            T next;
            Handler<T> receiver;
            synchronized (GeneratorStream.this) {
                next = item;
                receiver = handler;
                if (isBusy || next == null || receiver == null || demand == 0) {
                    return;
                }
                item = null;
                isBusy = true;
                demand -= demand == Long.MAX_VALUE ? 0 : 1;
            }
            try {
                receiver.handle(next);
            } catch (RuntimeException | Error thrown) {
                // An endless generator would otherwise feed a broken handler for ever.
                abort(thrown);
            } finally {
                setIdle();
            }
        }

        private @Nullable Runnable asking() {
            Flow.Subscription source = subscription;
            if (source == null || hasAsked || isStopped || demand == 0) {
                return null;
            }
            hasAsked = true;
            return () -> source.request(1);
        }

        /** The end is kept for a handler that is set late, as one that is set off the context may be. */
        private @Nullable Runnable ending() {
            Throwable thrown = failure;
            Handler<Void> onEnd = isLeft ? null : endHandler;
            Handler<Throwable> onFailure = isLeft ? null : exceptionHandler;
            if (isEndTold) {
                return null;
            } else if (thrown == null) {
                isEndTold = onEnd != null;
                return onEnd == null ? null : () -> onEnd.handle(null);
            } else if (onFailure != null) {
                isEndTold = true;
                return () -> onFailure.handle(thrown);
            }
            boolean isNew = !isFailureReported;
            isFailureReported = true;
            return isNew ? () -> report(thrown) : null;
        }

        private void report(Throwable thrown) {
            if (thrown instanceof CancellationException) {
                return;
            }
            if (context != null) {
                Contexts.report(context, thrown);
            } else {
                Asyncio.getEventLoop()
                        .callExceptionHandler(new ExceptionContext(
                                "A stream failed, and no exception handler got that",
                                Optional.of(thrown),
                                Optional.empty()));
            }
        }
    }
}
