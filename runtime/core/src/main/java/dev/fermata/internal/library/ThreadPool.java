package dev.fermata.internal.library;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** Daemon threads that all loops share, and that end when they have been idle for a while. */
public final class ThreadPool extends ThreadPoolExecutor {
    /** For the users' blocking calls. */
    public static final ThreadPool CALLS = new ThreadPool("fermata-toThread");

    /** For the library's own, such as name look-ups, which must not queue behind those. */
    public static final ThreadPool SYSTEM = new ThreadPool("fermata-system");

    private static final int THREADS = 64;

    private final AtomicInteger withdrawn = new AtomicInteger();

    private ThreadPool(String name) {
        super(THREADS, THREADS, 10, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), daemons(name));
        allowCoreThreadTimeOut(true);
    }

    /** Its threads inherit no thread-local from whoever happens to need one. */
    public static ThreadFactory daemons(String name) {
        return work -> {
            Thread thread = new Thread(null, work, name, 0, false);
            thread.setDaemon(true);
            return thread;
        };
    }

    /** Notes that a queued call was cancelled. A removal scans the queue, so such calls leave it together. */
    void callWithdrawn() {
        if (withdrawn.incrementAndGet() > getQueue().size() / 2) {
            withdrawn.set(0);
            getQueue().removeIf(job -> ((BlockingCall<?>) job).isWithdrawn());
        }
    }
}
