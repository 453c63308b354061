package dev.fermata.internal.scope;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.done;
import static dev.fermata.internal.primitive.Park.park;
import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncFunction;
import dev.fermata.AsyncIterator;
import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.engine.WaitList;
import dev.fermata.internal.engine.Waiter;
import dev.fermata.internal.primitive.Discardable;
import dev.fermata.internal.primitive.Tasks;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * What a {@link ReadAhead} has read and not handed out, and the task that reads it. That task alone uses the source, so no
 * wait of the consumer's cancels a {@code next()}. It can't reach the iterator, so the loop can tell when that is dropped.
 *
 * <p>As an iterator, this is the source as the reader sees it.
 */
final class ReadAheadWindow<T> implements AsyncIterator<T> {
    final PriorityQueue<Slot> slots = new PriorityQueue<>();
    final WaitList consumers = new WaitList();
    final int limit;

    /** Null for batches, whose slots hold the items themselves. */
    final @Nullable AsyncFunction<? super T, ?> call;

    private final AsyncIterator<T> source;
    private final WaitList paused = new WaitList();

    /** The task that reads, once an item has been asked for. */
    @Nullable
    Completion reader;

    /** Whether somebody has taken on the job of stopping the source. */
    boolean isSourceTaken;

    boolean isClosed;
    private boolean isWanted;
    private long count;
    private @Nullable Fiber consumer;

    /** What takes back the item that is being read. */
    private @Nullable Discardable giver;

    ReadAheadWindow(AsyncIterator<T> source, int limit, @Nullable AsyncFunction<? super T, ?> call) {
        this.source = requireNonNull(source, "items");
        this.limit = limit;
        this.call = call;
    }

    /** Has the slots filled for the running task. */
    void fill(int depth) {
        consumer = Fibers.current();
        if (reader == null) {
            reader = Tasks.startChildren(List.of(read(depth)), depth).get(0);
            Completions.listen(reader, new Slot(reader, null, null));
        }
        isWanted = true;
        wakeReader();
    }

    private void wakeReader() {
        if (hasRoom()) {
            paused.wakeAll();
        }
    }

    private boolean hasRoom() {
        return isWanted && slots.size() < limit;
    }

    @Async
    private Coroutine<Void> read(int depth) {
        isSourceTaken = true;
        for (T item : awaitEach(this)) {
            add(item, depth);
            while (!isClosed && !hasRoom()) {
                await(park(paused.add(Waiter.of("its consumer"))));
            }
            if (isClosed) {
                break;
            }
        }
        return done();
    }

    @Override
    public Coroutine<Optional<T>> next() {
        Coroutine<Optional<T>> next = source.next();
        giver = Discardable.of(next);
        return next;
    }

    @Override
    public Coroutine<Void> stop() {
        return source.stop();
    }

    private void add(T item, int depth) {
        if (call == null || isClosed) {
            put(new Slot(null, item, giver));
            return;
        }
        Awaitable<?> work;
        try {
            work = requireNonNull(call.apply(item), "Can't await null");
        } catch (Exception failure) {
            throw Unchecked.rethrow(failure);
        }
        Discardable discardable = Discardable.of(work);
        Completion task = Tasks.startChildren(List.of(work), depth).get(0);
        Slot slot = new Slot(task, null, discardable);
        slots.add(slot);
        Completions.listen(task, slot);
    }

    /** Adds a slot that is ready: a new one, or one that was taken and never reached the consumer. */
    void put(Slot slot) {
        if (isClosed) {
            slot.discard();
            return;
        }
        slots.add(slot);
        if (call != null || slots.size() == 1 || slots.size() >= limit) {
            consumers.wakeAll();
        }
    }

    /** Takes a batch, or one result. Only results are read ahead while the consumer is busy. */
    List<Slot> take() {
        isWanted = call != null;
        List<Slot> taken = new ArrayList<>();
        do {
            taken.add(slots.remove());
        } while (call == null && taken.size() < limit && !slots.isEmpty());
        wakeReader();
        consumers.wakeAll();
        return taken;
    }

    /** Discards all values, now or as they come. The first time, it returns the tasks to cancel and wait for. */
    List<Awaitable<?>> close() {
        List<Awaitable<?>> rest = new ArrayList<>();
        if (!isClosed && reader != null) {
            rest.add((Awaitable<?>) reader);
        }
        isClosed = true;
        for (Slot slot = slots.poll(); slot != null; slot = slots.poll()) {
            slot.discard();
            if (slot.task != null) {
                rest.add((Awaitable<?>) Completions.future(slot.task));
            }
        }
        consumers.wakeAll();
        return rest;
    }

    /** As {@link #close}, for when nobody will wait. The calls that are running go on to their end. */
    void abandon() {
        close();
        if (reader != null) {
            Completions.cancel(reader);
        }
    }

    /** An item, or the listener to a task. They sort in the order of the source. */
    final class Slot extends Waiter implements Comparable<Slot> {
        final @Nullable Completion task;
        final @Nullable T item;
        final long since;
        private final @Nullable Discardable discardable;
        private final long number = count++;

        Slot(@Nullable Completion task, @Nullable T item, @Nullable Discardable discardable) {
            this.task = task;
            this.item = item;
            this.discardable = discardable;
            since = task == null ? Scheduler.of(Fibers.current()).clock().now() : 0;
        }

        @Override
        protected void woken() {
            if (isClosed) {
                discard();
                return;
            }
            Completions.holdFailure(requireNonNull(task));
            if (task == reader || slots.peek() == this) {
                consumers.wakeAll();
            }
        }

        @Override
        protected @Nullable Fiber parent() {
            return consumer == null || Completions.isDone(consumer) ? null : consumer;
        }

        void discard() {
            if (task == null) {
                Tasks.discard(discardable, Optional.ofNullable(item));
            } else {
                Tasks.discardValue(task, discardable);
            }
        }

        @Override
        public int compareTo(Slot other) {
            return Long.compare(number, other.number);
        }
    }
}
