package dev.fermata.sync;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.internal.primitive.Park.park;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Frame;
import dev.fermata.internal.engine.Scheduler;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The queue of any number of loops. Tasks of different loops don't run in the order that they were woken, so it keeps the
 * order itself: putters are woken one at a time, and a taker sets aside the items of those that it overtakes.
 */
final class SharedChannel<T> extends Channel<T> {
    /** What an item that is ready takes of a step's budget. */
    private static final int ITEM_COST = 2;

    private final SharedGuard monitor = new SharedGuard();

    /** The takers that have been woken and have no item yet, oldest first. */
    private final Set<SharedTaker> due = new LinkedHashSet<>();

    /** How many items are with takers that have yet to run. */
    private int setAside;

    SharedChannel(int capacity) {
        super(capacity, new ItemsInOrder<>());
    }

    @Override
    int count() {
        return items.size + setAside;
    }

    @Override
    boolean admitsPutter() {
        return reserved == 0 && super.admitsPutter();
    }

    @Override
    Coroutine<Void> put(T item) {
        return new Put(item);
    }

    @Override
    <R> Take<R> take(boolean optional) {
        return new Take<R>(optional) {
            /** Other threads can keep the queue from ever running empty. */
            @Override
            protected boolean suspends(Frame caller) throws Throwable {
                Scheduler running = Scheduler.running();
                return (running != null && running.spend(ITEM_COST))
                        ? continuesIn(caller, afterOthers(this), depth)
                        : mustWait(caller);
            }

            private boolean mustWait(Frame caller) {
                return monitor.call(() -> {
                    T item = tryRemove();
                    if (item != null || isDrained()) {
                        return gives(caller, answer(item, optional, receipt));
                    }
                    return parks(caller, monitor.join(takers, wait -> new SharedTaker(this, wait)));
                });
            }

            @Override
            public void discard(@Nullable Object value) {
                monitor.run(() -> super.discard(value));
            }

            @Override
            public boolean discardsAnywhere() {
                return true;
            }
        };
    }

    @Async
    private <R> Coroutine<R> afterOthers(Take<R> putOff) {
        await(sleep(0));
        Take<R> again = take(putOff.optional);
        again.receipt = putOff.receipt;
        return again;
    }

    @Override
    boolean offer(T item) {
        return monitor.call(() -> {
            requireHeadroom();
            return tryAdd(item);
        });
    }

    @Override
    @Nullable
    T poll() {
        return monitor.<@Nullable T>call(() -> {
            requireHeadroom();
            return tryRemove();
        });
    }

    @Override
    int size() {
        return monitor.call(this::count);
    }

    @Override
    void close(@Nullable Throwable cause) {
        monitor.run(() -> {
            requireHeadroom();
            closeOnce(cause);
        });
    }

    @Override
    void taskDone() {
        monitor.run(this::finishOne);
    }

    @Override
    Coroutine<Void> join() {
        return monitor.call(() -> isFinished() ? done() : park(monitor.join(joiners, SharedChannel::newJoiner)));
    }

    private static PlaceInLine newJoiner(SharedGuard.Wait wait) {
        return new Joiner() {
            @Override
            protected void woken() {
                wait.wakeSoon();
            }
        };
    }

    private final class Put extends Coroutine<Void> {
        private final T item;

        Put(T item) {
            this.item = item;
        }

        @Override
        protected boolean suspends(Frame caller) {
            return monitor.call(() -> {
                if (tryAdd(item)) {
                    return false;
                }
                checkOpen();
                return parks(caller, monitor.join(putters, this::newPutter));
            });
        }

        private PlaceInLine newPutter(SharedGuard.Wait wait) {
            return new Putter(item) {
                @Override
                protected void woken() {
                    wait.wakeSoon();
                }
            };
        }
    }

    private final class SharedTaker extends Taker {
        private final SharedGuard.Wait wait;
        private @Nullable T item;
        private long number;

        SharedTaker(Take<?> take, SharedGuard.Wait wait) {
            optional = take.optional;
            receipt = take.receipt;
            this.wait = wait;
        }

        @Override
        protected void woken() {
            due.add(this);
            wait.wakeSoon();
        }

        @Override
        protected Object outcome() {
            if (!granted) {
                due.remove(this);
                return super.outcome();
            }
            while (item == null) {
                due.iterator().next().setItemAside();
            }
            setAside--;
            itemLeft();
            if (receipt != null) {
                receipt.number = number;
            }
            return answer(item, optional);
        }

        private void setItemAside() {
            due.remove(this);
            if (granted) {
                item = items.remove(0);
                number = items.lastRemoved;
                promised--;
                setAside++;
            }
        }

        @Override
        protected void cancelled() {
            if (item == null) {
                due.remove(this);
                super.cancelled();
            } else {
                setAside--;
                restore(number, item);
            }
        }
    }
}
