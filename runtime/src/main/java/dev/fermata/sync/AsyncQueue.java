package dev.fermata.sync;

import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncIterator;
import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.engine.Fiber;
import dev.fermata.engine.Owner;
import dev.fermata.engine.WaitList;
import java.util.ArrayDeque;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Passes items from task to task, first in, first out, and serves its waiters in the same way. No cancel loses or
 * doubles an item. As an iterator it ends when it is closed and empty. It belongs to the first loop that uses it.
 *
 * @param <T> the type of its items, which are never null
 */
public final class AsyncQueue<T> implements AsyncIterator<T> {
    private final Owner owner = new Owner();
    private final int capacity;

    /** The oldest items, one for each taker that has been woken and has yet to run. */
    private final ArrayDeque<T> promised = new ArrayDeque<>(1);

    /** The other items. Empty while any taker waits. */
    private final ArrayDeque<T> free = new ArrayDeque<>(1);

    private final WaitList takers = new WaitList();
    private final WaitList putters = new WaitList();
    private int size;

    /** The places kept for putters that have been woken and have yet to run. */
    private int reserved;

    private boolean closed;

    /** Makes one with no bound. */
    public AsyncQueue() {
        this(Integer.MAX_VALUE);
    }

    /**
     * Makes one that holds at most this many items.
     *
     * @throws IllegalArgumentException if that is less than one
     */
    public AsyncQueue(int capacity) {
        if (capacity < 1) {
            throw new IllegalArgumentException("A queue's capacity must be 1 or more, not " + capacity);
        }
        this.capacity = capacity;
    }

    /**
     * Waits for room, and adds the item. If that is cancelled, it adds nothing. Awaiting this throws {@link
     * IllegalStateException} if the queue is closed by then.
     */
    public Coroutine<Void> put(T item) {
        return new Put<>(this, requireNonNull(item, "item"));
    }

    /** Waits for the next item. Awaiting this throws {@link IllegalStateException} once the queue is closed and empty. */
    public Coroutine<T> take() {
        return new Take<>(this, false);
    }

    /** As {@link #take}, but gives nothing once the queue is closed and empty. */
    @Override
    public Coroutine<Optional<T>> next() {
        return new Take<>(this, true);
    }

    /** Adds the item if {@link #put} would not wait or throw, and otherwise returns false. */
    public boolean offer(T item) {
        requireNonNull(item, "item");
        owner.check();
        if (closed || size == capacity || reserved > 0) {
            return false;
        }
        add(item);
        return true;
    }

    /** Takes the next item if {@link #take} would not wait or throw, and otherwise returns null. */
    public @Nullable T poll() {
        owner.check();
        T item = free.pollFirst();
        if (item != null) {
            removed();
        }
        return item;
    }

    /** How many items have been put and not yet taken. */
    public int size() {
        owner.check();
        return size;
    }

    /** Refuses further items, also those of waiting putters. The items that it holds can still be taken. */
    public void close() {
        owner.check();
        closed = true;
        putters.wakeAll();
        endIfDrained();
    }

    private void add(T item) {
        size++;
        (Turn.grantFirst(takers) ? promised : free).addLast(item);
    }

    private void removed() {
        size--;
        admitPutters();
        endIfDrained();
    }

    private void admitPutters() {
        while (size + reserved < capacity && Turn.grantFirst(putters)) {
            reserved++;
        }
    }

    private void endIfDrained() {
        if (closed && size == 0) {
            takers.wakeAll();
        }
    }

    private static final class Put<T> extends Coroutine<Void> {
        private final AsyncQueue<T> queue;
        private final T item;
        private @Nullable Turn turn;

        Put(AsyncQueue<T> queue, T item) {
            this.queue = queue;
            this.item = item;
        }

        @Override
        protected boolean endsAtOnce() {
            return queue.offer(item);
        }

        @Override
        protected @Nullable Object step(Fiber fiber) throws Throwable {
            if (turn != null) {
                finishWaiting(turn);
            } else if (!endsAtOnce()) {
                checkOpen();
                turn = queue.putters.add(new Turn());
                suspendOn(turn);
            }
            return null;
        }

        private void finishWaiting(Turn ended) throws Throwable {
            if (ended.granted) {
                queue.reserved--;
            }
            try {
                takeOutcome();
                checkOpen();
                queue.add(item);
            } finally {
                queue.admitPutters();
            }
        }

        private void checkOpen() {
            if (queue.closed) {
                throw new IllegalStateException("The queue is closed");
            }
        }
    }

    private static final class Take<T, R> extends Coroutine<R> {
        private final AsyncQueue<T> queue;
        private final boolean optional;
        private @Nullable Turn turn;

        Take(AsyncQueue<T> queue, boolean optional) {
            this.queue = queue;
            this.optional = optional;
        }

        @Override
        protected boolean endsAtOnce() {
            T item = queue.poll();
            if (item == null) {
                return false;
            }
            slot = wrapped(item);
            return true;
        }

        @Override
        protected @Nullable Object step(Fiber fiber) throws Throwable {
            if (turn != null) {
                return finishWaiting(turn);
            } else if (endsAtOnce()) {
                return slot;
            } else if (queue.closed && queue.size == 0) {
                return drained();
            }
            turn = queue.takers.add(new Turn());
            suspendOn(turn);
            return null;
        }

        private Object finishWaiting(Turn ended) throws Throwable {
            try {
                takeOutcome();
            } catch (CancelledError cancel) {
                // The newest promised item is the one set free, so that the items keep their order.
                if (ended.granted && !Turn.grantFirst(queue.takers)) {
                    queue.free.addFirst(queue.promised.removeLast());
                }
                throw cancel;
            }
            if (!ended.granted) {
                return drained();
            }
            T item = queue.promised.removeFirst();
            queue.removed();
            return wrapped(item);
        }

        private Object wrapped(T item) {
            return optional ? Optional.of(item) : item;
        }

        private Object drained() {
            if (optional) {
                return Optional.empty();
            }
            throw new IllegalStateException("The queue is closed and empty");
        }
    }
}
