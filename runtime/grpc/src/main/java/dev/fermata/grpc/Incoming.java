package dev.fermata.grpc;

import dev.fermata.AsyncIterator;
import dev.fermata.adapter.Adapters;
import dev.fermata.adapter.Parent;
import io.grpc.stub.StreamObserver;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Flow;
import java.util.function.BiConsumer;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The messages that one end of a call receives, as a subscription. Any thread may end it, also before it has a reader,
 * and the first end wins. The reader is never called under the lock, since it may run its task on the spot.
 */
final class Incoming<T> implements StreamObserver<T> {
    /** Fewer than for other streams, since a message may have megabytes, and gRPC buffers a window of bytes besides. */
    private static final int PREFETCH = 8;

    private final IntConsumer askForMore;
    private final Runnable whenLeft;

    // Guarded by the lock.
    private final Queue<T> messages = new ArrayDeque<>(PREFETCH);
    private Flow.@Nullable Subscriber<T> reader;
    private long demand;
    private boolean hasEnded;
    private @Nullable Throwable failure;
    private boolean isDelivering;

    Incoming(IntConsumer askForMore, Runnable whenLeft) {
        this.askForMore = askForMore;
        this.whenLeft = whenLeft;
    }

    /** An iterator whose first {@code next()} runs {@code start}, which must {@link #subscribe} the reader. */
    static <T> AsyncIterator<T> iterator(BiConsumer<Flow.Subscriber<T>, Parent> start) {
        return Adapters.subscribeEach(start, PREFETCH, unread -> {});
    }

    AsyncIterator<T> iterator() {
        return iterator((subscriber, parent) -> subscribe(subscriber));
    }

    void subscribe(Flow.Subscriber<T> subscriber) {
        subscriber.onSubscribe(new Demand());
        synchronized (this) {
            reader = subscriber;
        }
        deliver();
    }

    @Override
    public void onNext(T message) {
        synchronized (this) {
            if (!hasEnded) {
                messages.add(message);
            }
        }
        deliver();
    }

    @Override
    public void onError(Throwable thrown) {
        end(CutOff.wrapIfOne(thrown));
    }

    @Override
    public void onCompleted() {
        end(null);
    }

    /** Ends it after the messages that have come. Returns false if it had ended or been left. */
    boolean end(@Nullable Throwable thrown) {
        synchronized (this) {
            if (hasEnded) {
                return false;
            }
            hasEnded = true;
            failure = thrown;
        }
        deliver();
        return true;
    }

    private void deliver() {
        synchronized (this) {
            if (isDelivering) {
                return;
            }
            isDelivering = true;
        }
        for (Runnable signal = nextSignal(); signal != null; signal = nextSignal()) {
            signal.run();
        }
    }

    private synchronized @Nullable Runnable nextSignal() {
        Flow.Subscriber<T> to = reader;
        if (to != null && demand > 0 && !messages.isEmpty()) {
            demand--;
            T message = messages.remove();
            return () -> to.onNext(message);
        }
        if (to != null && hasEnded && messages.isEmpty()) {
            reader = null;
            Throwable thrown = failure;
            return thrown == null ? to::onComplete : () -> to.onError(thrown);
        }
        isDelivering = false;
        return null;
    }

    private final class Demand implements Flow.Subscription {
        @Override
        public void request(long count) {
            synchronized (Incoming.this) {
                demand += count;
            }
            askForMore.accept(Math.toIntExact(count));
            deliver();
        }

        @Override
        public void cancel() {
            synchronized (Incoming.this) {
                hasEnded = true;
                reader = null;
                messages.clear();
            }
            whenLeft.run();
        }
    }
}
