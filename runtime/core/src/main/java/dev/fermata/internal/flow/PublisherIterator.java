package dev.fermata.internal.flow;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;
import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.bridge.StreamWait;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Frame;
import dev.fermata.internal.engine.LoopAffinity;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.loop.BodyFamily;
import dev.fermata.internal.machine.LoopIterator;
import dev.fermata.internal.primitive.Discardable;
import dev.fermata.internal.primitive.Operation;
import java.util.Optional;
import java.util.concurrent.Flow;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The items of a publisher. It subscribes when the first is asked for. */
public final class PublisherIterator<T> extends LoopIterator<T> {
    private final LoopAffinity owner = new LoopAffinity();

    private final int prefetch;
    private final Consumer<? super T> onDiscard;

    /** Null once it has subscribed or been stopped. */
    private @Nullable BiConsumer<Flow.Subscriber<T>, BodyFamily> start;

    private @Nullable BufferingSubscriber<T> subscriber;
    private boolean isInLoop;

    /** The task that asked last. */
    private @Nullable Fiber reader;

    /** An item that is there already, and can't come back, needs no frame of its own. */
    private final Coroutine<Optional<T>> nextIfReady = new Coroutine<>() {
        @Override
        protected boolean suspends(Frame caller) throws Throwable {
            T item = pollInLoop();
            return item != null ? gives(caller, Optional.of(item)) : awaitsInstead(caller, new Next());
        }

        @Override
        protected boolean isReusable() {
            return true;
        }
    };

    public PublisherIterator(
            BiConsumer<Flow.Subscriber<T>, BodyFamily> start, int prefetch, Consumer<? super T> onDiscard) {
        this.start = start;
        this.prefetch = prefetch;
        this.onDiscard = onDiscard;
    }

    @Override
    public Coroutine<Optional<T>> next() {
        return new Next();
    }

    @Override
    public Coroutine<Optional<T>> nextInLoop() {
        isInLoop = true;
        return nextIfReady;
    }

    @Override
    public Coroutine<Void> stop() {
        return new Operation<>() {
            @Override
            protected Coroutine<Void> run() {
                owner.check();
                start = null;
                if (subscriber == null) {
                    return done();
                }
                subscriber.scheduler.loose().forget(PublisherIterator.this);
                subscriber.leave();
                return StreamWait.forCleanup(subscriber.family);
            }
        };
    }

    private @Nullable T pollInLoop() {
        BufferingSubscriber<T> source = subscriber;
        if (source == null
                || reader == null
                || !Fibers.isRunning(reader)
                || Fibers.isCancelDue(reader)
                || source.scheduler.environment().isSimulated()
                || source.scheduler.spend(1)) {
            return null;
        }
        return source.poll();
    }

    private void subscribe(BiConsumer<Flow.Subscriber<T>, BodyFamily> source) {
        start = null;
        BufferingSubscriber<T> started = new BufferingSubscriber<>(Fibers.current(), prefetch, onDiscard);
        subscriber = started;
        if (!isInLoop) {
            // The publisher reaches only the subscriber, so the loop can tell when this iterator has been dropped.
            started.scheduler.loose().watch(this, self -> started.leave());
        }
        started.subscribe(source);
    }

    private final class Next extends Operation<Optional<T>> {
        private @Nullable Discardable take;

        @Async
        @Override
        protected Coroutine<Optional<T>> run() {
            owner.check();
            if (Fibers.isCancelDue(Fibers.current())) {
                await(sleep(0));
            }
            if (start != null) {
                subscribe(start);
            }
            BufferingSubscriber<T> source = subscriber;
            if (source == null) {
                return result(Optional.empty());
            }
            Scheduler scheduler = source.scheduler;
            reader = Fibers.current();
            source.family.awaitedBy(reader);

            if (scheduler.spend(1) || scheduler.environment().delaysAnswer()) {
                await(sleep(0));
            }
            source.requestMore();
            source.flush();
            if (isInLoop) {
                await(source.untilReadable());
            }
            Coroutine<Optional<T>> taking = source.items.next();
            take = Discardable.of(taking);
            Optional<T> item;
            scheduler.countCallbacks(1);
            try {
                item = await(taking);
            } finally {
                scheduler.countCallbacks(-1);
            }
            if (item.isEmpty()) {
                await(StreamWait.forCleanup(source.family));
                source.family.close();
                source.throwIfFailed();
            }
            return result(item);
        }

        /** It takes nothing, so the next call can. */
        @Override
        protected Coroutine<Optional<T>> runCancelled() {
            return result(Optional.empty());
        }

        @Override
        protected void discardByDefault(@Nullable Object value) {
            if (take != null) {
                take.discard(value);
                requireNonNull(subscriber).dropItemsIfLeft();
            }
        }
    }
}
