package dev.fermata.sync;

import static dev.fermata.Asyncio.done;
import static dev.fermata.internal.primitive.Park.park;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Frame;
import dev.fermata.internal.engine.LoopAffinity;
import dev.fermata.internal.engine.Waiter;
import org.jspecify.annotations.Nullable;

/** The queue of one loop. */
final class LocalChannel<T> extends Channel<T> {
    private final LoopAffinity owner =
            new LoopAffinity("For several loops or threads, use AsyncQueue.shared(capacity).");

    private final UsualTaker usualTaker = new UsualTaker();

    LocalChannel(int capacity, Items<T> items) {
        super(capacity, items);
    }

    @Override
    Coroutine<Void> put(T item) {
        return new Put(item);
    }

    @Override
    <R> Coroutine<R> take(boolean optional) {
        return new Take<R>(optional) {
            @Override
            protected boolean suspends(Frame caller) {
                Object value = takeNow(optional, receipt);
                return value != null ? gives(caller, value) : parks(caller, joinTakers(optional, receipt));
            }
        };
    }

    /** Returns null if the caller must wait. */
    private @Nullable Object takeNow(boolean optional, @Nullable Receipt receipt) {
        owner.check();
        T item = tryRemove();
        return item != null || isDrained() ? answer(item, optional, receipt) : null;
    }

    private Waiter joinTakers(boolean optional, @Nullable Receipt receipt) {
        Taker taker = usualTaker.isFree ? usualTaker : new Taker();
        usualTaker.isFree = false;
        taker.granted = false;
        taker.optional = optional;
        if (taker.receipt != receipt) {
            taker.receipt = receipt;
        }
        return takers.add(taker);
    }

    @Override
    boolean offer(T item) {
        owner.check();
        return tryAdd(item);
    }

    @Override
    @Nullable
    T poll() {
        owner.check();
        requireHeadroom();
        return tryRemove();
    }

    @Override
    int size() {
        owner.check();
        return count();
    }

    @Override
    void close(@Nullable Throwable cause) {
        owner.check();
        requireHeadroom();
        closeOnce(cause);
    }

    @Override
    void taskDone() {
        owner.check();
        finishOne();
    }

    @Override
    Coroutine<Void> join() {
        owner.check();
        return isFinished() ? done() : park(joiners.add(new Joiner()));
    }

    /** Most queues have one taker at a time, whose waits then allocate nothing. */
    private final class UsualTaker extends Taker {
        boolean isFree = true;

        @Override
        protected Object outcome() {
            isFree = true;
            return super.outcome();
        }

        @Override
        protected void cancelled() {
            super.cancelled();
            isFree = true;
        }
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
}
