package dev.fermata.internal.flow;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;
import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.adapter.Parent;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Frame;
import dev.fermata.internal.engine.Owner;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.library.Operation;
import dev.fermata.internal.library.Releasing;
import java.util.Optional;
import java.util.concurrent.Flow;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The items of a publisher. It subscribes when the first is asked for. */
public final class Subscribed<T> implements AsyncIterator<T> {
    private final Owner owner = new Owner();
    private final Pace pace = new Pace();
    private final int prefetch;
    private final Consumer<? super T> onDiscard;

    /** Null once it has subscribed or been stopped. */
    private @Nullable BiConsumer<Flow.Subscriber<T>, Parent> start;

    private @Nullable Intake<T> intake;

    public Subscribed(BiConsumer<Flow.Subscriber<T>, Parent> start, int prefetch, Consumer<? super T> onDiscard) {
        this.start = start;
        this.prefetch = prefetch;
        this.onDiscard = onDiscard;
    }

    @Override
    public Coroutine<Optional<T>> next() {
        return new Next();
    }

    @Override
    public Coroutine<Void> stop() {
        return new Operation<>() {
            @Override
            protected Coroutine<Void> run() {
                owner.check();
                start = null;
                if (intake == null) {
                    return done();
                }
                intake.scheduler.loose.forget(Subscribed.this);
                intake.leave();
                return intake.family.cleanup();
            }
        };
    }

    private void subscribe(BiConsumer<Flow.Subscriber<T>, Parent> source) {
        start = null;
        Intake<T> started = new Intake<>(Fibers.current(), prefetch, onDiscard);
        intake = started;
        // The publisher reaches only the intake, so the loop can tell when this iterator has been dropped.
        started.scheduler.loose.watch(this, self -> started.leave());
        started.subscribe(source);
    }

    private final class Next extends Operation<Optional<T>> {
        private @Nullable Releasing take;
        private boolean mayBeDiscarded;

        @Override
        public void mayBeDiscarded() {
            mayBeDiscarded = true;
        }

        /** An item that is there already, and can't come back, needs no frame. */
        @Override
        protected boolean suspends(Frame caller) {
            Intake<T> source = intake;
            if (source != null && !mayBeDiscarded && source.scheduler.isOnThisThread()) {
                Fiber reader = source.scheduler.currentFiber();
                if (reader != null && !Fibers.isCancelDue(reader) && !pace.isDue(source.scheduler)) {
                    source.requestMore();
                    T item = source.items.poll();
                    if (item != null) {
                        return gives(caller, Optional.of(item));
                    }
                }
            }
            return super.suspends(caller);
        }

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
            Intake<T> source = intake;
            if (source == null) {
                return result(Optional.empty());
            }
            Scheduler scheduler = source.scheduler;
            source.family.awaitedBy(Fibers.current());
            if (pace.isDue(scheduler)) {
                await(sleep(0));
            }
            source.requestMore();
            Coroutine<Optional<T>> taking = source.items.next();
            take = Releasing.of(taking);
            Optional<T> item;
            scheduler.callbacksAwaited++;
            try {
                item = await(taking);
            } finally {
                scheduler.callbacksAwaited--;
            }
            if (item.isEmpty()) {
                await(source.family.cleanup());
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
        protected void release(@Nullable Object value) {
            if (take != null) {
                take.discard(value);
                requireNonNull(intake).dropItemsIfLeft();
            }
        }
    }
}
