package dev.fermata.sync;

import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.StackHeadroom;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.engine.WaitList;
import dev.fermata.internal.primitive.Discardable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What is behind an {@link AsyncQueue}. A waiter that is woken only has an item or a place kept for it, and uses that when it
 * runs, so a cancel in between moves nothing. A subclass sees to it that one thread at a time is in here.
 *
 * <p>{@code Put} and {@code Take} are frames, not async methods: see "Frames" in docs/architecture.md.
 */
abstract sealed class Channel<T> permits LocalChannel, SharedChannel {
    final Items<T> items;
    final WaitList takers = new WaitList();
    final WaitList putters = new WaitList();
    final WaitList joiners = new WaitList();
    private final int capacity;

    /** How many of the oldest items are kept for takers that have been woken and have yet to run. */
    int promised;

    /** The places kept for putters that have been woken and have yet to run. */
    int reserved;

    /** How many calls of {@code taskDone} there have been. */
    private long finished;

    private boolean closed;
    private @Nullable Throwable failure;

    Channel(int capacity, Items<T> items) {
        if (capacity < 1) {
            throw new IllegalArgumentException("A queue's capacity must be 1 or more, not " + capacity);
        }
        this.capacity = capacity;
        this.items = items;
    }

    abstract Coroutine<Void> put(T item);

    /** The value is the item, or an {@code Optional} of it. */
    abstract <R> Coroutine<R> take(boolean optional);

    abstract boolean offer(T item);

    abstract @Nullable T poll();

    abstract int size();

    abstract void close(@Nullable Throwable cause);

    abstract void taskDone();

    /** Returns what to await at once, in order to wait until no item is unfinished. */
    abstract Coroutine<Void> join();

    final boolean isFinished() {
        return finished == items.added();
    }

    final void finishOne() {
        if (isFinished()) {
            throw new IllegalStateException("taskDone() was called more often than items were put");
        }
        if (finished + 1 == items.added() && !joiners.isEmpty()) {
            StackHeadroom.require();
            joiners.wakeAll();
        }
        finished++;
    }

    /** How many items have been put and not yet taken. */
    int count() {
        return items.size;
    }

    /** Whether the first putter may be woken. */
    boolean admitsPutter() {
        return count() + reserved < capacity;
    }

    /** For calls from plain code, which may have used up the stack. */
    final void requireHeadroom() {
        if (!takers.isEmpty() || !putters.isEmpty()) {
            StackHeadroom.require();
        }
    }

    final boolean tryAdd(T item) {
        if (closed || count() >= capacity || reserved > 0) {
            return false;
        }
        if (!takers.isEmpty() && (promised > 0 || items instanceof ItemsByPriority)) {
            // Adding may need more stack than the wake, or call a comparator that throws.
            StackHeadroom.require();
            items.add(item);
            serveTakers();
            return true;
        }
        if (PlaceInLine.grantFirst(takers)) {
            promised++;
        }
        items.add(item);
        return true;
    }

    final @Nullable T tryRemove() {
        return items.size > promised ? remove(promised) : null;
    }

    final void closeOnce(@Nullable Throwable cause) {
        if (!closed) {
            closed = true;
            failure = cause;
            putters.wakeAll();
            endIfDrained();
        }
    }

    /** Puts an item that was removed back in its old place. */
    final void restore(long number, T item) {
        items.putBack(number, item);
        serveTakers();
    }

    private T remove(int position) {
        T item = items.remove(position);
        itemLeft();
        return item;
    }

    final void itemLeft() {
        if (closed || !putters.isEmpty()) {
            admitPutters();
            endIfDrained();
        }
    }

    private void serveTakers() {
        while (promised < items.size && PlaceInLine.grantFirst(takers)) {
            promised++;
        }
    }

    private void admitPutters() {
        while (admitsPutter() && PlaceInLine.grantFirst(putters)) {
            reserved++;
        }
    }

    final boolean isDrained() {
        return closed && count() == 0;
    }

    private void endIfDrained() {
        if (isDrained()) {
            takers.wakeAll();
        }
    }

    final void checkOpen() {
        if (closed) {
            throw new IllegalStateException("The queue is closed");
        }
    }

    class Putter extends PlaceInLine {
        private final T item;

        Putter(T item) {
            this.item = item;
        }

        @Override
        protected final @Nullable Object outcome() {
            checkOpen();
            try {
                items.add(item);
                serveTakers();
            } finally {
                giveUpPlace();
            }
            return null;
        }

        @Override
        protected final void cancelled() {
            if (granted) {
                giveUpPlace();
            }
        }

        private void giveUpPlace() {
            reserved--;
            admitPutters();
        }

        @Override
        protected final Object line() {
            return putters;
        }

        @Override
        public final String describe() {
            return "room in a queue";
        }
    }

    static class Joiner extends PlaceInLine {
        @Override
        protected final @Nullable Object outcome() {
            return null;
        }

        @Override
        protected final void cancelled() {}

        @Override
        protected final @Nullable Object line() {
            return null;
        }

        @Override
        public final String describe() {
            return "the items of a queue to be finished";
        }
    }

    /** The value of a take, for its item or for none if the queue is drained. */
    final Object answer(@Nullable T item, boolean optional) {
        if (item != null) {
            return optional ? Optional.of(item) : item;
        }
        return answerWhenDrained(optional);
    }

    private Object answerWhenDrained(boolean optional) {
        if (failure != null) {
            throw Unchecked.rethrow(failure);
        } else if (optional) {
            return Optional.empty();
        }
        throw new IllegalStateException("The queue is closed and empty");
    }

    /** The number of a take's item, with which that can go back to its place. */
    static final class Receipt {
        long number;
    }

    /** Nothing keeps a reference to one, so the JIT need not allocate it. */
    abstract class Take<R> extends Coroutine<R> implements Discardable {
        final boolean optional;

        /** Null if the user's code awaits it directly. */
        @Nullable
        Receipt receipt;

        Take(boolean optional) {
            this.optional = optional;
        }

        @Override
        public final boolean onlyTakes() {
            return true;
        }

        @Override
        public final void mayBeDiscarded() {
            receipt = receipt == null ? new Receipt() : receipt;
        }

        @Override
        public void discard(@Nullable Object value) {
            Object item = optional ? ((Optional<?>) requireNonNull(value)).orElse(null) : value;
            if (item != null) {
                restore(requireNonNull(receipt).number, Unchecked.<T>cast(item));
            }
        }
    }

    /** As {@link #answer(Object, boolean)}, for the item that was removed last. */
    final Object answer(@Nullable T item, boolean optional, @Nullable Receipt receipt) {
        if (receipt != null) {
            receipt.number = items.lastRemoved;
        }
        return answer(item, optional);
    }

    class Taker extends PlaceInLine {
        boolean optional;

        @Nullable
        Receipt receipt;

        @Override
        protected Object outcome() {
            if (granted) {
                promised--;
            }
            // One that was woken by the end of the queue may find an item that was given back since.
            return answer(granted ? remove(0) : tryRemove(), optional, receipt);
        }

        @Override
        protected void cancelled() {
            if (granted) {
                promised--;
                serveTakers();
            }
        }

        @Override
        protected final Object line() {
            return takers;
        }

        @Override
        public final String describe() {
            return "an item of a queue";
        }
    }
}
