package dev.fermata.internal.scope;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static dev.fermata.internal.primitive.Park.park;
import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncFunction;
import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.LoopAffinity;
import dev.fermata.internal.engine.Nanos;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.engine.Waiter;
import dev.fermata.internal.primitive.Operation;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The iterator of {@code mapConcurrent} and of {@code batches}, which hands out what its {@link ReadAheadWindow} has read. It is no
 * generator, since a cancel must leave it usable.
 */
public final class ReadAhead<T, R> implements AsyncIterator<R> {
    private final LoopAffinity owner = new LoopAffinity();
    private final ReadAheadWindow<T> window;
    private final long longestWait;

    /** Each later call throws it too, so a stream that has failed never passes for a whole one. */
    private @Nullable Throwable failure;

    private ReadAhead(AsyncIterator<T> items, int limit, @Nullable AsyncFunction<? super T, ?> call, long longestWait) {
        if (limit < 1) {
            throw new IllegalArgumentException("The limit or size must be at least 1");
        }
        window = new ReadAheadWindow<>(items, limit, call);
        this.longestWait = longestWait;
    }

    /** With no call it makes batches, and only those have a longest wait. */
    public static <T, R> AsyncIterator<R> of(
            AsyncIterator<T> items, int limit, @Nullable AsyncFunction<? super T, ?> call, long longestWait) {
        return new ReadAhead<>(items, limit, call, longestWait);
    }

    /** Its source gives the iterator itself for each item, since an item may be null. */
    public static <T extends @Nullable Object, R> AsyncIterator<R> of(
            Iterator<T> items, int limit, AsyncFunction<? super T, R> call) {
        AsyncIterator<Iterator<T>> source = () -> result(items.hasNext() ? Optional.of(items) : Optional.empty());
        return of(source, limit, rest -> call.apply(rest.next()), 0);
    }

    @Override
    public Coroutine<Optional<R>> next() {
        return new Next();
    }

    @Override
    public Coroutine<Void> stop() {
        owner.check();
        unwatch();
        if (window.isSourceTaken) {
            return new CancelAll<>(window.close());
        }
        window.isSourceTaken = true;
        window.abandon();
        return window.stop();
    }

    private void unwatch() {
        Scheduler scheduler = owner.scheduler();
        if (scheduler != null) {
            scheduler.loose().forget(this);
        }
    }

    /** Has the window filled, and returns how much longer the consumer may wait for it, or -1 if it need not. */
    private long request(int depth) {
        if (window.isClosed) {
            return -1;
        }
        ReadAheadWindow<T> watched = window;
        Scheduler scheduler = Scheduler.of(Fibers.current());
        if (window.reader == null) {
            scheduler.loose().watch(this, self -> watched.abandon());
        }
        window.fill(depth);
        ReadAheadWindow<T>.Slot first = window.slots.peek();
        if (first != null && first.task != null) {
            return Completions.isDone(first.task) ? -1 : Nanos.FOREVER;
        }
        if (window.slots.size() >= window.limit || Completions.isDone(requireNonNull(window.reader))) {
            return -1;
        }
        return first == null || longestWait == Nanos.FOREVER
                ? Nanos.FOREVER
                : Nanos.until(longestWait, scheduler.clock().now() - first.since);
    }

    private final class Next extends Operation<Optional<R>> {
        private List<ReadAheadWindow<T>.Slot> taken = List.of();

        @Async
        @Override
        protected Coroutine<Optional<R>> run() {
            owner.check();
            for (long nanos = request(childDepth()); nanos >= 0; nanos = request(childDepth())) {
                try {
                    await(WaitFor.of(park(window.consumers.add(Waiter.of("its next result or batch"))), nanos));
                } catch (TimeoutError due) {
                    // Another consumer may have taken the batch.
                    if (!window.slots.isEmpty()) {
                        break;
                    }
                }
            }
            if (!window.isClosed) {
                Object item = take();
                if (item != null) {
                    return result(Optional.of(Unchecked.<R>cast(item)));
                }
                unwatch();
                Children rest = new Children(Fibers.current(), "a cleanup");
                rest.start(window.close(), 0);
                rest.unwind(failure);
                await(rest.join());
            }
            if (failure != null) {
                throw Unchecked.rethrow(failure);
            }
            return result(Optional.empty());
        }

        /** Returns null if the items have ended, as they do with a failure. */
        private @Nullable Object take() {
            ReadAheadWindow<T>.Slot first = window.slots.peek();
            Completion task = first == null ? window.reader : first.task;
            if (task == null) {
                taken = window.take();
                List<@Nullable T> batch = new ArrayList<>(taken.size());
                for (ReadAheadWindow<T>.Slot slot : taken) {
                    batch.add(slot.item);
                }
                return batch;
            }
            failure = Completions.failure(task);
            if (failure != null || first == null) {
                return null;
            }
            Object value = Completions.resultNow(task);
            if (value == null) {
                failure = new NullPointerException("mapConcurrent can't give null as an item. Return a value.");
            } else {
                taken = window.take();
            }
            return value;
        }

        /** It takes nothing, so the next call can. */
        @Override
        protected Coroutine<Optional<R>> runCancelled() {
            return result(Optional.empty());
        }

        @Override
        protected void discardByDefault(@Nullable Object value) {
            for (ReadAheadWindow<T>.Slot slot : taken) {
                window.put(slot);
            }
        }
    }
}
