package dev.fermata.internal.io;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.fermata.Continuation;
import dev.fermata.Coroutine;
import dev.fermata.internal.bridge.Suspend;
import dev.fermata.internal.engine.Environment;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.loop.ThreadPool;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Something that another thread will end. Unlike a {@code toThread} call, it outlives a waiter that is cancelled. */
final class PendingCall<T> {
    /** No limit, since a stream may block for good and must not hold up another. */
    private static final Executor THREADS = ThreadPool.unbounded("fermata-stream");

    private final String description;
    private final Set<Continuation<@Nullable Void>> waiters = new LinkedHashSet<>();
    private boolean done;
    private @Nullable T value;
    private @Nullable Throwable failure;

    /** The description is what a dump says that a task waits for. */
    PendingCall(String description) {
        this.description = description;
    }

    static <T> PendingCall<T> start(String description, Callable<T> blockingCall) {
        PendingCall<T> pending = new PendingCall<>(description);
        Environment.current().executor(THREADS).execute(() -> {
            try {
                pending.end(blockingCall.call(), null);
            } catch (Throwable failure) {
                pending.end(null, failure);
            }
        });
        return pending;
    }

    /** Only the first call counts. */
    void end(@Nullable T result, @Nullable Throwable thrown) {
        synchronized (this) {
            if (done) {
                return;
            }
            done = true;
            value = result;
            failure = thrown;
            notifyAll();
        }
        wakeWaiters();
    }

    void wakeWaiters() {
        List<Continuation<@Nullable Void>> toWake;
        synchronized (this) {
            toWake = List.copyOf(waiters);
            waiters.clear();
        }
        toWake.forEach(PendingCall::wake);
    }

    @SuppressWarnings("NullAway") // Before JDK 22 it can't see that the type argument is nullable.
    private static void wake(Continuation<@Nullable Void> waiter) {
        waiter.resume(null);
    }

    /** Blocks for at most this long, and returns whether it is done. An interrupt ends the wait, and stays set. */
    synchronized boolean endsWithin(long millis) {
        long deadline = System.nanoTime() + MILLISECONDS.toNanos(millis);
        try {
            while (!done && deadline - System.nanoTime() > 0) {
                NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return done;
    }

    synchronized @Nullable Throwable failure() {
        return failure;
    }

    synchronized boolean isDone() {
        return done;
    }

    /** Returns the value of one that is done, or throws its failure. */
    synchronized T result() {
        if (failure != null) {
            throw Unchecked.rethrow(failure);
        }
        return Unchecked.cast(value);
    }

    Coroutine<Void> whenDone() {
        return Unchecked.cast(Suspend.<@Nullable Void>of(description, this::add));
    }

    private synchronized void add(Continuation<@Nullable Void> waiter) {
        if (done) {
            wake(waiter);
        } else {
            waiters.add(waiter);
            waiter.onCancel(() -> remove(waiter));
        }
    }

    private synchronized void remove(Continuation<@Nullable Void> waiter) {
        waiters.remove(waiter);
    }
}
