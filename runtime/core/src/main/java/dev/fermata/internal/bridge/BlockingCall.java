package dev.fermata.internal.bridge;

import dev.fermata.internal.engine.Inbox;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Waiter;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/** A call on another thread, and the wait for it. Its lock keeps an interrupt from reaching the thread's next job. */
final class BlockingCall<T extends @Nullable Object> extends Waiter implements Runnable {
    private final Scheduler scheduler;
    private final boolean leavesOnCancel;

    /** Null once a thread has taken it, or it has been withdrawn. */
    private @Nullable Callable<T> body;

    private @Nullable Thread thread;
    private boolean started;
    private boolean cancelled;
    private boolean returned;
    private @Nullable T value;
    private @Nullable Throwable failure;

    BlockingCall(Scheduler scheduler, Callable<T> body, boolean leavesOnCancel) {
        this.scheduler = scheduler;
        this.body = body;
        this.leavesOnCancel = leavesOnCancel;
    }

    @Override
    public void run() {
        Callable<T> taken;
        synchronized (this) {
            taken = body;
            if (taken == null) {
                return;
            }
            body = null;
            started = true;
            thread = Thread.currentThread();
        }
        T result = null;
        Throwable thrown = null;
        try {
            result = taken.call();
        } catch (Throwable e) {
            thrown = e;
        }
        synchronized (this) {
            thread = null;
            value = result;
            failure = thrown;
            returned = thrown == null;
            if (cancelled) {
                Thread.interrupted();
            }
        }
        scheduler.inbox().post(Inbox.NEWS, this::wake);
    }

    @Override
    protected synchronized boolean abort() {
        cancelled = true;
        body = null;
        if (thread != null) {
            thread.interrupt();
        }
        return !started || leavesOnCancel;
    }

    @Override
    public String describe() {
        return "a call on another thread";
    }

    synchronized boolean isWithdrawn() {
        return cancelled && !started;
    }

    synchronized boolean wasCancelled() {
        return cancelled;
    }

    synchronized boolean hasReturned() {
        return returned;
    }

    synchronized @Nullable T value() {
        return value;
    }

    synchronized @Nullable Throwable failure() {
        return failure;
    }
}
