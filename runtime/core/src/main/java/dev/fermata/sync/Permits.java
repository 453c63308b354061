package dev.fermata.sync;

import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.WaitList;
import dev.fermata.internal.primitive.Discardable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What is behind a semaphore or a lock. A released permit goes straight to the first waiter. A subclass sees to it that
 * one thread at a time is in here.
 *
 * <p>{@code Acquire} is a frame, not an async method: see "Frames" in docs/architecture.md.
 */
abstract sealed class Permits permits LocalPermits, SharedPermits {
    enum Kind {
        LOCK,
        SEMAPHORE,
        /** What one waiter of a condition waits for. */
        BELL
    }

    final WaitList waiting = new WaitList();
    private final Kind kind;

    /** Zero while anybody waits for one to be released. */
    private int available;

    /** How many waiters have been given a permit and have yet to run. */
    private int woken;

    /** For a lock, the task that took it, and that one's permit. */
    private @Nullable Fiber holder;

    private @Nullable Permit held;

    Permits(int count, Kind kind) {
        if (count < 0) {
            throw new IllegalArgumentException("A semaphore can't have " + count + " permits");
        }
        available = count;
        this.kind = kind;
    }

    abstract Coroutine<Permit> acquire();

    abstract int available();

    abstract void releaseFromAnyThread(Permit permit);

    /** Adds a permit, from any thread. */
    abstract void add();

    /** Refuses a thread that may not use it. */
    abstract void checkThread();

    /** Makes a change as the one thread that is in here. */
    abstract <R> R change(Supplier<R> change);

    /** An empty one, for the same loops. */
    abstract Permits newBell();

    /** The loop of the task that is taking a permit. */
    abstract Scheduler acquiringLoop();

    final int spare() {
        return available;
    }

    /** Returns false if the caller must join the line. */
    final boolean takeSpare() {
        if (available == 0 || woken > 0) {
            return false;
        }
        available--;
        return true;
    }

    final Permit newPermit() {
        Permit permit = new Permit(this);
        if (kind == Kind.LOCK) {
            holder = acquiringLoop().currentFiber();
            held = permit;
        }
        return permit;
    }

    final void releaseOnce(Permit permit) {
        if (!permit.released && !permit.lent) {
            release();
        }
        permit.released = true;
    }

    /** The permit of a lock that a condition is to wait on. */
    final Permit heldPermit() {
        return change(() -> {
            if (held == null || !isHeldFor(Fibers.current())) {
                throw new IllegalStateException(
                        "waitUntil needs its lock. Await it inside try (var held = await(lock.acquire())) {...}.");
            }
            return held;
        });
    }

    /** A child of the holder's {@code race} or {@code gather} counts. So does anyone, if the task that took it has ended. */
    private boolean isHeldFor(Fiber caller) {
        Fiber task = caller;
        while (task != null && !task.equals(holder)) {
            task = Fibers.parent(task);
        }
        return task != null || holder == null || Completions.isDone(holder);
    }

    /** Releases the lock, but leaves its holder's permit open for {@link #takeBack}. */
    final void lend(Permit permit) {
        var unused = change(() -> {
            if (!permit.released) {
                release();
            }
            permit.lent = true;
            return permit;
        });
    }

    /** Puts a permit that was lent in the place of a fresh one. If it has been closed since, that releases the lock. */
    final boolean takeBack(Permit lent, Permit fresh) {
        return change(() -> {
            lent.lent = false;
            held = lent;
            if (lent.released) {
                releaseOnce(fresh);
            }
            return !lent.released;
        });
    }

    final void release() {
        if (PlaceInLine.grantFirst(waiting)) {
            woken++;
        } else if (available < Integer.MAX_VALUE) {
            available++;
        }
        holder = null;
        held = null;
    }

    /** A waiter that came while another was woken has had to wait for that one, though there was a permit to spare. */
    private void serve() {
        while (available > 0 && PlaceInLine.grantFirst(waiting)) {
            available--;
            woken++;
        }
    }

    String nameOf(Fiber task) {
        return task.toString();
    }

    abstract static class Acquire extends Coroutine<Permit> implements Discardable {
        @Override
        public final boolean onlyTakes() {
            return true;
        }

        @Override
        public final void discard(@Nullable Object permit) {
            ((Permit) requireNonNull(permit)).close();
        }
    }

    class Acquirer extends PlaceInLine {
        @Override
        protected final Object outcome() {
            woken--;
            serve();
            return newPermit();
        }

        @Override
        protected final void cancelled() {
            if (granted) {
                woken--;
                release();
                serve();
            }
        }

        @Override
        protected final Object line() {
            return waiting;
        }

        @Override
        public final String describe() {
            Fiber task = holder;
            return switch (kind) {
                case LOCK -> task == null ? "a lock" : "a lock held by " + nameOf(task);
                case SEMAPHORE -> "a permit of a semaphore";
                case BELL -> "a signal of a condition";
            };
        }
    }
}
