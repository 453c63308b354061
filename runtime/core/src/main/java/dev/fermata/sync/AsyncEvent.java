package dev.fermata.sync;

import static dev.fermata.Asyncio.done;
import static dev.fermata.internal.primitive.Park.park;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.LoopAffinity;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.StackHeadroom;
import dev.fermata.internal.engine.WaitList;
import dev.fermata.internal.engine.Waiter;
import java.util.concurrent.atomic.AtomicLong;

/** A flag that tasks can wait for. It belongs to the first loop that waits for it, but any thread may set or clear it. */
public final class AsyncEvent {
    private final LoopAffinity owner = new LoopAffinity("To wait on several loops, await a CompletableFuture.");
    private final WaitList waiting = new WaitList();

    /** Odd while it is set. A count, so that a set from another thread wakes just those who waited before it. */
    private final AtomicLong changes = new AtomicLong();

    /** Makes one that is not set. */
    public AsyncEvent() {}

    /** Sets it. All who wait now go on, even if it is cleared before they run. */
    public void set() {
        if (!waiting.isEmpty()) {
            StackHeadroom.require();
        }
        if (!isSet(changes.getAndUpdate(count -> count | 1))) {
            Scheduler scheduler = owner.scheduler();
            if (scheduler != null) {
                scheduler.runOnLoop(this::wakeWaiters);
            }
        }
    }

    /** Makes later waiters wait again. */
    public void clear() {
        changes.updateAndGet(count -> count + (count & 1));
    }

    /** Whether it is set. */
    public boolean isSet() {
        return isSet(changes.get());
    }

    private static boolean isSet(long count) {
        return (count & 1) != 0;
    }

    /** Waits until it is set. If it already is, this doesn't suspend. */
    public Coroutine<Void> whenSet() {
        return waitUntilSet();
    }

    @Async
    private Coroutine<Void> waitUntilSet() {
        owner.check();
        long count = changes.get();
        return isSet(count) ? done() : park(waiting.add(new Watcher(count)));
    }

    private void wakeWaiters() {
        long count = changes.get();
        while (waiting.first() instanceof Watcher first && first.seen != count) {
            first.wake();
        }
    }

    private static final class Watcher extends Waiter {
        final long seen;

        Watcher(long seen) {
            this.seen = seen;
        }

        @Override
        public String describe() {
            return "an event";
        }
    }
}
