package dev.fermata.sync;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static java.util.Objects.requireNonNull;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.StackHeadroom;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;

/**
 * Lets a task that holds a lock wait until other tasks have changed what the lock guards. It belongs to the same loops as
 * its lock.
 *
 * <pre>{@code
 * try (var held = await(lock.acquire())) {
 *     await(stocked.waitUntil(() -> stock > 0));
 *     stock--;
 * }
 * }</pre>
 *
 * @see AsyncLock#newCondition
 */
public final class AsyncCondition {
    private final Permits lock;

    /** Each waiter has a semaphore of its own, so that it is in line before it lets go of the lock. */
    private final Set<Permits> line = new LinkedHashSet<>();

    AsyncCondition(Permits lock) {
        this.lock = lock;
    }

    /**
     * Checks the test now and after each signal, until it holds. The lock is released while this waits, and held again when
     * it ends, however often it is cancelled. Awaiting this throws {@link IllegalStateException} if the caller doesn't hold the lock.
     */
    public Coroutine<Void> waitUntil(BooleanSupplier test) {
        return until(requireNonNull(test, "test"));
    }

    @Async
    private Coroutine<Void> until(BooleanSupplier test) {
        Permit held = lock.heldPermit();
        while (!test.getAsBoolean()) {
            await(nextSignal(held));
        }
        return done();
    }

    @Async
    private Coroutine<Void> nextSignal(Permit held) {
        Permits bell = lock.newBell();
        synchronized (line) {
            line.add(bell);
        }
        lock.lend(held);
        try {
            await(bell.acquire());
        } catch (CancelledError cancel) {
            leave(bell);
            await(takeBack(held));
            throw cancel;
        }
        try {
            return takeBack(held);
        } catch (CancelledError cancel) {
            signal();
            throw cancel;
        }
    }

    /** One that was signalled as it was cancelled passes the signal on. */
    private void leave(Permits bell) {
        boolean signalled;
        synchronized (line) {
            signalled = !line.remove(bell);
        }
        if (signalled) {
            signal();
        }
    }

    @Async
    @SuppressWarnings("swallowed-cancellation")
    private Coroutine<Void> takeBack(Permit held) {
        CancelledError interruption = null;
        Permit fresh = null;
        while (fresh == null) {
            try {
                fresh = await(lock.acquire());
            } catch (CancelledError cancel) {
                interruption = cancel;
            }
        }
        boolean stillOpen = lock.takeBack(held, fresh);
        if (interruption != null) {
            throw interruption;
        } else if (!stillOpen) {
            throw new IllegalStateException(
                    "The lock's permit was closed while waitUntil waited. Await waitUntil inside the try that holds the lock.");
        }
        return done();
    }

    /** Wakes the task that has waited longest, if any. It goes on once it has the lock. */
    public void signal() {
        wake(1);
    }

    /** Wakes all that are waiting. */
    public void signalAll() {
        wake(Integer.MAX_VALUE);
    }

    private void wake(int most) {
        lock.checkThread();
        List<Permits> bells = new ArrayList<>();
        synchronized (line) {
            for (Iterator<Permits> first = line.iterator(); first.hasNext() && bells.size() < most; first.remove()) {
                StackHeadroom.require();
                bells.add(first.next());
            }
        }
        bells.forEach(Permits::add);
    }
}
