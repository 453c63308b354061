package dev.fermata.internal.flow;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;
import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncIterator;
import dev.fermata.Continuation;
import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.internal.context.Carrying;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.library.Errand;
import dev.fermata.internal.library.Placement;
import dev.fermata.internal.library.Suspend;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One subscription to an async iterator: a task that takes an item for each that is requested. */
public final class Publication<T> implements Flow.Subscription {
    private final Errand<Void> errand;
    private final Consumer<? super T> onDiscard;
    private final AtomicLong demand = new AtomicLong();
    private final AtomicBoolean stopped = new AtomicBoolean();
    private final AtomicReference<@Nullable Continuation<Boolean>> waitingForDemand = new AtomicReference<>();

    /** Null once it has cancelled or has had its last signal. */
    private volatile Flow.@Nullable Subscriber<? super T> subscriber;

    private volatile @Nullable IllegalArgumentException badRequest;

    /** Whether the task is asking for an item. Only then is it cancelled, so that no cancel interrupts its cleanup. */
    private boolean pulling;

    private Publication(Flow.Subscriber<? super T> subscriber, Consumer<? super T> onDiscard) {
        this.subscriber = subscriber;
        this.onDiscard = onDiscard;
        errand = new Errand<>(Placement.pick()) {
            @Override
            protected void ended(Task<Void> done) {
                Throwable failure = Completions.failure(done);
                if (!finish(done.isCancelled() ? cancellation(failure) : failure)) {
                    Completions.report(done, "A stream failed after its subscription was cancelled");
                }
            }

            @Override
            protected void abandoned(@Nullable Throwable reason) {
                finish(cancellation(reason));
            }
        };
    }

    public static <T> void start(
            Callable<AsyncIterator<T>> items, Flow.Subscriber<? super T> subscriber, Consumer<? super T> onDiscard) {
        Publication<T> publication = new Publication<>(subscriber, onDiscard);
        // No item may be sent before this has returned.
        subscriber.onSubscribe(publication);
        Coroutine<Void> root = publication.send(items);
        Fibers.claim(root, 1);
        if (!publication.errand.start(root, true)) {
            publication.finish(Errand.cancellation(null));
        }
    }

    @Override
    public void request(long count) {
        if (count > 0) {
            demand.accumulateAndGet(count, (had, more) -> had + more < 0 ? Long.MAX_VALUE : had + more);
            wake();
        } else if (!stopped.get()) {
            badRequest = badRequest(count);
            stop();
        }
    }

    static IllegalArgumentException badRequest(long count) {
        return new IllegalArgumentException(
                "A non-positive subscription request, for " + count + " items, breaks rule 3.9 of Reactive Streams");
    }

    @Override
    public void cancel() {
        subscriber = null;
        stop();
    }

    private void stop() {
        if (!stopped.getAndSet(true)) {
            errand.host.scheduler.runOnLoop(() -> {
                if (pulling) {
                    errand.cancel();
                }
                wake();
            });
        }
    }

    private void wake() {
        Continuation<Boolean> waiting = waitingForDemand.getAndSet(null);
        if (waiting != null) {
            waiting.resume(true);
        }
    }

    @Async
    private Coroutine<Void> send(Callable<AsyncIterator<T>> source) {
        if (!await(hasDemand())) {
            return done();
        }
        Fiber task = Fibers.current();
        Pace pace = new Pace();
        for (T item : awaitEach(pull(source))) {
            Carrying.callOutside(task, this::deliver, item);
            // A cancel from inside the body is still pending, and must strike here rather than in the cleanup.
            if (pace.isDue(errand.host.scheduler) || errand.isCancelled()) {
                await(sleep(0));
            }
            if (!await(hasDemand())) {
                break;
            }
        }
        return done();
    }

    /** Waits for demand and uses up one item of it, or returns false if the subscription is over. */
    @Async
    private Coroutine<Boolean> hasDemand() {
        while (demand.get() == 0 && !stopped.get()) {
            await(new Suspend<Boolean>("demand from a subscriber", waiting -> {
                waitingForDemand.set(waiting);
                if (demand.get() > 0 || stopped.get()) {
                    wake();
                }
            }));
        }
        if (stopped.get()) {
            return result(false);
        }
        demand.getAndUpdate(left -> left == Long.MAX_VALUE ? left : left - 1);
        return result(true);
    }

    private AsyncIterator<T> pull(Callable<AsyncIterator<T>> source) {
        AsyncIterator<T> items;
        try {
            items = requireNonNull(source.call(), "The iterator to publish is null");
        } catch (Exception failure) {
            throw Unchecked.rethrow(failure);
        }
        return new AsyncIterator<>() {
            @Async
            @Override
            public Coroutine<Optional<T>> next() {
                pulling = true;
                try {
                    return items.next();
                } finally {
                    pulling = false;
                }
            }

            @Override
            public Coroutine<Void> stop() {
                return items.stop();
            }
        };
    }

    private void deliver(T item) {
        Flow.Subscriber<? super T> receiver = subscriber;
        try {
            if (receiver == null || stopped.get()) {
                onDiscard.accept(item);
            } else {
                receiver.onNext(item);
            }
        } catch (Throwable failure) {
            cancel();
            errand.host.report("A subscriber failed on an item, so its subscription is cancelled", failure, null);
        }
    }

    /** Sends the last signal, and returns whether that was the one given. */
    private boolean finish(@Nullable Throwable failure) {
        stopped.set(true);
        Flow.Subscriber<? super T> receiver = subscriber;
        subscriber = null;
        Throwable misuse = badRequest;
        if (receiver == null) {
            return false;
        } else if (misuse != null) {
            receiver.onError(misuse);
        } else if (failure != null) {
            receiver.onError(failure);
        } else {
            receiver.onComplete();
        }
        return misuse == null;
    }
}
