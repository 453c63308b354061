package dev.fermata;

import dev.fermata.internal.engine.AsyncTraces;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Inbox;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Waiter;
import java.io.InterruptedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Makes a blocking call on another thread, and waits for it to return even when cancelled. */
final class ThreadCall<T extends @Nullable Object> extends Coroutine<T> {
    static final Executor SHARED_POOL = sharedPool();

    private final Executor executor;
    private final Call call;

    ThreadCall(Executor executor, Callable<T> body) {
        this.executor = executor;
        call = new Call(body);
    }

    private static Executor sharedPool() {
        ThreadPoolExecutor pool =
                new ThreadPoolExecutor(64, 64, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), work -> {
                    Thread thread = new Thread(null, work, "fermata-toThread", 0, false);
                    thread.setDaemon(true);
                    return thread;
                });
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    @Override
    protected @Nullable Object step(Fiber fiber) throws Throwable {
        Scheduler scheduler = Scheduler.of(fiber);
        if (state == 0) {
            executor.execute(() -> {
                if (call.run()) {
                    scheduler.inbox().post(Inbox.NEWS, call::wake);
                }
            });
            scheduler.threadCalls++;
            suspendOn(call);
            return null;
        }
        scheduler.threadCalls--;
        Throwable failure = call.failure;
        if (failure != null) {
            AsyncTraces.appendAwaits(failure, fiber);
        }
        try {
            takeOutcome();
            if (call.cancelled) {
                throw scheduler.newCancellation();
            }
        } catch (CancelledError cancel) {
            if (failure != null && !isInterruption(failure) && !isInterruption(failure.getCause())) {
                scheduler.host().report("A toThread call failed, and its waiter was cancelled", failure, fiber);
            }
            throw cancel;
        }
        if (failure != null) {
            throw failure;
        }
        return call.value;
    }

    private static boolean isInterruption(@Nullable Throwable failure) {
        return failure instanceof InterruptedException
                || failure instanceof InterruptedIOException
                || failure instanceof ClosedByInterruptException;
    }

    /** Its lock keeps an interrupt from reaching the thread's next job. The inbox publishes the outcome. */
    private static final class Call extends Waiter {
        private final Callable<?> body;
        private @Nullable Thread thread;
        private boolean started;
        boolean cancelled;

        @Nullable
        Object value;

        @Nullable
        Throwable failure;

        Call(Callable<?> body) {
            this.body = body;
        }

        /** Returns false if it was cancelled before a thread came for it. */
        boolean run() {
            synchronized (this) {
                if (cancelled) {
                    return false;
                }
                started = true;
                thread = Thread.currentThread();
            }
            try {
                value = body.call();
            } catch (Throwable thrown) {
                failure = thrown;
            }
            synchronized (this) {
                thread = null;
                if (cancelled) {
                    Thread.interrupted();
                }
            }
            return true;
        }

        @Override
        protected synchronized boolean abort() {
            cancelled = true;
            if (thread != null) {
                thread.interrupt();
            }
            return !started;
        }
    }
}
