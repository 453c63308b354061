package dev.fermata.sync;

import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Frame;
import dev.fermata.internal.engine.Headroom;
import dev.fermata.internal.engine.Owner;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.engine.WaitList;
import dev.fermata.internal.library.Releasing;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What is behind an {@link AsyncQueue}. A waiter that is woken only has an item or a place kept for it, and uses that when it
 * runs, so a cancel in between moves nothing.
 *
 * <p>{@code Put} and {@code Take} are frames, not async methods: see "Frames" in docs/architecture.md for the measurement.
 */
final class Channel<T> {
    private final Owner owner = new Owner();
    private final int capacity;
    private final Items<T> items = new Items<>();
    private final WaitList takers = new WaitList();
    private final WaitList putters = new WaitList();

    /** How many of the oldest items are kept for takers that have been woken and have yet to run. */
    private int promised;

    /** The places kept for putters that have been woken and have yet to run. */
    private int reserved;

    private boolean closed;
    private @Nullable Throwable failure;

    Channel(int capacity) {
        this.capacity = capacity;
    }

    Coroutine<Void> put(T item) {
        return new Put(item);
    }

    /** The value is the item, or an {@code Optional} of it. */
    <R> Coroutine<R> take(boolean optional) {
        return new Take<>(optional);
    }

    /** For calls from plain code, which may have used up the stack. */
    void requireHeadroom() {
        owner.check();
        if (!takers.isEmpty() || !putters.isEmpty()) {
            Headroom.require();
        }
    }

    boolean offer(T item) {
        owner.check();
        if (closed || items.size() >= capacity || reserved > 0) {
            return false;
        }
        if (promised > 0 && !takers.isEmpty()) {
            // The items may need a larger array, which takes more stack than the wake.
            Headroom.require();
        }
        if (Turn.grantFirst(takers)) {
            promised++;
        }
        items.add(item);
        return true;
    }

    @Nullable
    T poll() {
        owner.check();
        return items.size() > promised ? remove(promised) : null;
    }

    int size() {
        owner.check();
        return items.size();
    }

    void close(@Nullable Throwable cause) {
        if (!closed) {
            closed = true;
            failure = cause;
            putters.wakeAll();
            endIfDrained();
        }
    }

    private T remove(int position) {
        T item = items.remove(position);
        admitPutters();
        endIfDrained();
        return item;
    }

    private void serveTakers() {
        while (promised < items.size() && Turn.grantFirst(takers)) {
            promised++;
        }
    }

    private void admitPutters() {
        while (items.size() + reserved < capacity && Turn.grantFirst(putters)) {
            reserved++;
        }
    }

    private boolean isDrained() {
        return closed && items.size() == 0;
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

    /** The value of a take or a next for an item, or for none if the queue is drained. */
    private Object answer(@Nullable Object item, boolean optional) {
        if (item != null) {
            return optional ? Optional.of(item) : item;
        } else if (failure != null) {
            throw Unchecked.rethrow(failure);
        } else if (optional) {
            return Optional.empty();
        }
        throw new IllegalStateException("The queue is closed and empty");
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
    }

    private final class Putter extends Turn {
        private final T item;

        Putter(T item) {
            this.item = item;
        }

        @Override
        protected @Nullable Object outcome() {
            checkOpen();
            items.add(item);
            serveTakers();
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

        @Override
        public String describe() {
            return "room in a queue";
        }
    }

    private final class Take<R> extends Coroutine<R> implements Releasing {
        private final boolean optional;

        /** The number of its item. */
        private long number;

        Take(boolean optional) {
            this.optional = optional;
        }

        @Override
        protected boolean suspends(Frame caller) {
            T item = poll();
            if (item != null || isDrained()) {
                number = items.lastRemoved();
                return gives(caller, answer(item, optional));
            }
            return parks(caller, takers.add(new Taker(this)));
        }

        @Override
        public void discard(@Nullable Object value) {
            Object item = optional ? ((Optional<?>) requireNonNull(value)).orElse(null) : value;
            if (item != null) {
                items.giveBack(number, Unchecked.<T>cast(item));
                serveTakers();
            }
        }
    }

    private final class Taker extends Turn {
        private final Take<?> take;

        Taker(Take<?> take) {
            this.take = take;
        }

        @Override
        protected Object outcome() {
            if (granted) {
                promised--;
            } else if (items.size() == promised) {
                return answer(null, take.optional);
            }
            // One that was woken by the end of the queue may find an item that was given back since.
            T item = remove(granted ? 0 : promised);
            take.number = items.lastRemoved();
            return answer(item, take.optional);
        }

        @Override
        protected void cancelled() {
            if (granted) {
                promised--;
                serveTakers();
            }
        }

        @Override
        public String describe() {
            return "an item of a queue";
        }
    }
}
