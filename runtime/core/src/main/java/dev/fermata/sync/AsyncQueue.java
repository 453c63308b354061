package dev.fermata.sync;

import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Frame;
import dev.fermata.internal.engine.Owner;
import dev.fermata.internal.engine.WaitList;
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
        return new Put(requireNonNull(item, "item"));
    }

    /** Waits for the next item. Awaiting this throws {@link IllegalStateException} once the queue is closed and empty. */
    public Coroutine<T> take() {
        return new Take<>(false);
    }

    /** As {@link #take}, but gives nothing once the queue is closed and empty. */
    @Override
    public Coroutine<Optional<T>> next() {
        return new Take<>(true);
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

    private boolean isDrained() {
        return closed && size == 0;
    }

    private void endIfDrained() {
        if (isDrained()) {
            takers.wakeAll();
        }
    }

    private void checkOpen() {
        if (closed) {
            throw new IllegalStateException("The queue is closed");
        }
    }

    /** What a take or a next gives for an item, or for none if the queue is drained. */
    private static Object answer(@Nullable Object item, boolean optional) {
        if (optional) {
            return Optional.ofNullable(item);
        }
        if (item == null) {
            throw new IllegalStateException("The queue is closed and empty");
        }
        return item;
    }

    private final class Put extends Coroutine<Void> {
        private final T item;

        Put(T item) {
            this.item = item;
        }

        @Override
        protected boolean suspends(Frame caller) {
            if (offer(item)) {
                return false;
            }
            checkOpen();
            return parks(caller, putters.add(new Putter(item)));
        }

        @Override
        protected @Nullable Object step(Fiber fiber) throws Throwable {
            return stepAsOwnCaller();
        }
    }

    private final class Putter extends Turn {
        private final T item;

        Putter(T item) {
            this.item = item;
        }

        @Override
        protected @Nullable Object outcome() {
            checkOpen();
            add(item);
            giveUpPlace();
            return null;
        }

        @Override
        protected void cancelled() {
            if (granted) {
                giveUpPlace();
            }
        }

        private void giveUpPlace() {
            reserved--;
            admitPutters();
        }
    }

    private final class Take<R> extends Coroutine<R> {
        private final boolean optional;

        Take(boolean optional) {
            this.optional = optional;
        }

        @Override
        protected boolean suspends(Frame caller) {
            T item = poll();
            return (item != null || isDrained())
                    ? gives(caller, answer(item, optional))
                    : parks(caller, takers.add(new Taker(optional)));
        }

        @Override
        protected @Nullable Object step(Fiber fiber) throws Throwable {
            return stepAsOwnCaller();
        }
    }

    private final class Taker extends Turn {
        private final boolean optional;

        Taker(boolean optional) {
            this.optional = optional;
        }

        @Override
        protected Object outcome() {
            if (!granted) {
                return answer(null, optional);
            }
            T item = promised.removeFirst();
            removed();
            return answer(item, optional);
        }

        /** The newest promised item is the one set free, so that the items keep their order. */
        @Override
        protected void cancelled() {
            if (granted && !Turn.grantFirst(takers)) {
                free.addFirst(promised.removeLast());
            }
        }
    }
}
