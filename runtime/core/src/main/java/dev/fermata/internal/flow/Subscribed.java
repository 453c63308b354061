package dev.fermata.internal.flow;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;
import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Owner;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.library.Operation;
import dev.fermata.internal.library.Releasing;
import java.util.Optional;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The items of a publisher. It subscribes when the first is asked for. */
public final class Subscribed<T> implements AsyncIterator<T> {
    private final Owner owner = new Owner();
    private final Pace pace = new Pace();
    private final int prefetch;
    private final Consumer<? super T> onDiscard;

    /** Null once it has subscribed or been stopped. */
    private Flow.@Nullable Publisher<T> publisher;

    private @Nullable Intake<T> intake;

    public Subscribed(Flow.Publisher<T> publisher, int prefetch, Consumer<? super T> onDiscard) {
        this.publisher = publisher;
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
                publisher = null;
                if (intake != null) {
                    intake.scheduler.loose.forget(Subscribed.this);
                    intake.leave();
                }
                return done();
            }
        };
    }

    private void subscribeTo(Flow.Publisher<T> source) {
        publisher = null;
        Intake<T> started = new Intake<>(Scheduler.of(Fibers.current()), prefetch, onDiscard);
        intake = started;
        // The publisher reaches only the intake, so the loop can tell when this iterator has been dropped.
        started.scheduler.loose.watch(this, self -> started.leave());
        started.subscribeTo(source);
    }

    private final class Next extends Operation<Optional<T>> {
        private @Nullable Releasing take;

        @Async
        @Override
        protected Coroutine<Optional<T>> run() {
            owner.check();
            if (publisher != null) {
                subscribeTo(publisher);
            }
            Intake<T> source = intake;
            if (source == null) {
                return result(Optional.empty());
            }
            Scheduler scheduler = source.scheduler;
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
