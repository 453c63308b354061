package dev.fermata.internal.flow;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;

import dev.fermata.AsyncIterator;
import dev.fermata.Continuation;
import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.internal.bridge.Suspend;
import dev.fermata.internal.context.ContextSwapper;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.loop.Placement;
import dev.fermata.internal.loop.RemoteTask;
import dev.fermata.internal.machine.Generator;
import dev.fermata.internal.machine.StreamCall;
import dev.fermata.internal.primitive.Discardable;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Flow;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One subscription to an async iterator: a task that takes an item for each that is requested. */
public final class GeneratorSubscription<T> implements Flow.Subscription {
    private final RemoteTask<Void> remote;
    private final Consumer<? super T> onDiscard;
    private final Consumer<T> deliver = this::deliver;

    /** How many items have ever been requested. */
    private final AtomicLong requested = new AtomicLong();

    private final AtomicReference<@Nullable Continuation<Boolean>> waitingForDemand = new AtomicReference<>();

    /** Null once it has cancelled or has had its last signal. */
    private volatile Flow.@Nullable Subscriber<? super T> subscriber;

    private volatile @Nullable IllegalArgumentException badRequest;

    // Only the task uses these.

    private boolean mustYield;
    private long sent;
    private @Nullable Discardable sourceOfItem;

    private GeneratorSubscription(
            Placement placement, Flow.Subscriber<? super T> subscriber, Consumer<? super T> onDiscard) {
        this.subscriber = subscriber;
        this.onDiscard = onDiscard;
        remote = new RemoteTask<>(placement) {
            @Override
            protected void ended(Task<Void> done) {
                Throwable failure = Completions.failure(done);
                if (!finish(Completions.isCancelled(done) ? cancellation(failure) : failure)) {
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
            Placement placement,
            @Nullable Supplier<Runnable> cleanupWatcher,
            Callable<AsyncIterator<T>> items,
            Flow.Subscriber<? super T> subscriber,
            Consumer<? super T> onDiscard) {
        GeneratorSubscription<T> publication = new GeneratorSubscription<>(placement, subscriber, onDiscard);
        publication.remote.watchCleanup(cleanupWatcher);
        // No item may be sent before this has returned.
        subscriber.onSubscribe(publication);
        publication.remote.start(() -> publication.send(items), null);
    }

    @Override
    public void request(long count) {
        if (count > 0) {
            requested.accumulateAndGet(count, (had, more) -> had + more < 0 ? Long.MAX_VALUE : had + more);
            wake();
        } else if (subscriber != null && badRequest == null) {
            badRequest = badRequest(count);
            remote.cancel();
        }
    }

    static IllegalArgumentException badRequest(long count) {
        return new IllegalArgumentException(
                "A non-positive subscription request, for " + count + " items, breaks rule 3.9 of Reactive Streams");
    }

    @Override
    public void cancel() {
        subscriber = null;
        remote.cancel();
    }

    private void wake() {
        Continuation<Boolean> waiting = waitingForDemand.get() == null ? null : waitingForDemand.getAndSet(null);
        if (waiting != null) {
            waiting.resume(true);
        }
    }

    @Async
    private Coroutine<Void> send(Callable<AsyncIterator<T>> source) {
        await(demand());
        Fiber task = Fibers.current();
        for (T unused : awaitEach(sending(source, task))) {
            // A cancel that is pending must strike here, rather than in the cleanup.
            if (mustYield) {
                await(sleep(0));
            }
            await(demand());
        }
        return done();
    }

    /** Sends an item, and returns whether the next may be asked for at once. */
    private boolean send(T item, Fiber task) {
        sent++;
        ContextSwapper.callSubscriber(task, remote.startingContext(), deliver, item);
        mustYield = Scheduler.of(task).spend(1) || Fibers.isCancelDue(task);
        return !mustYield && sent < requested.get();
    }

    @Async
    private Coroutine<Void> demand() {
        while (sent == requested.get()) {
            await(Suspend.<Boolean>future("demand from a subscriber", null, waiting -> {
                waitingForDemand.set(waiting);
                if (sent < requested.get()) {
                    wake();
                }
            }));
        }
        return done();
    }

    /** Sends the items, and returns those after which it has to wait. */
    private AsyncIterator<T> sending(Callable<AsyncIterator<T>> source, Fiber task) {
        AsyncIterator<T> items;
        try {
            items = Generator.withOwnContext(source.call());
        } catch (Exception failure) {
            throw Unchecked.rethrow(failure);
        }
        Predicate<T> sink = item -> send(item, task);
        return new AsyncIterator<>() {
            @Override
            public Coroutine<Optional<T>> next() {
                return items instanceof Generator<T> generator ? generator.feed(sink) : feed(items, sink);
            }

            @Override
            public Coroutine<Void> stop() {
                return items.stop();
            }
        };
    }

    @Async
    private Coroutine<Optional<T>> feed(AsyncIterator<T> items, Predicate<T> sink) {
        while (true) {
            Coroutine<Optional<T>> next = items instanceof StreamCall<T> call ? call.nextInLoop() : items.next();
            sourceOfItem = items instanceof StreamCall<T> ? null : Discardable.of(next);
            Optional<T> item = await(next);
            if (item.isEmpty() || !sink.test(item.get())) {
                return result(item);
            }
        }
    }

    private void deliver(T item) {
        Flow.Subscriber<? super T> receiver = subscriber;
        try {
            if (receiver != null && badRequest == null) {
                receiver.onNext(item);
            } else if (sourceOfItem != null) {
                sourceOfItem.discard(Optional.of(item));
            } else {
                onDiscard.accept(item);
            }
        } catch (Throwable failure) {
            cancel();
            remote.core().report("A subscriber failed on an item, so its subscription is cancelled", failure, null);
        }
    }

    /** Sends the last signal, and returns whether that was the one given. */
    private boolean finish(@Nullable Throwable failure) {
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
