package dev.fermata.sync;

import static dev.fermata.Asyncio.done;
import static dev.fermata.internal.library.Park.park;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Frame;
import dev.fermata.internal.engine.Owner;
import org.jspecify.annotations.Nullable;

/** The queue of one loop. */
final class LocalChannel<T> extends Channel<T> {
    private final Owner owner = new Owner("For several loops or threads, use AsyncQueue.shared(capacity).");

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
                owner.check();
                T item = tryRemove();
                if (item != null || isDrained()) {
                    return gives(caller, answer(item, items.lastRemoved));
                }
                return parks(caller, takers.add(new Taker(this)));
            }
        };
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
