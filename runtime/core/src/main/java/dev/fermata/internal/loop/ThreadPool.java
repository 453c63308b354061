package dev.fermata.internal.loop;

import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;

/** Daemon threads that all loops share, and that end when they have been idle for a while. */
public final class ThreadPool extends ThreadPoolExecutor {
    /** How long any thread of Fermata's stays without work. */
    public static final int IDLE_SECONDS = 5;

    /** For the users' blocking calls. */
    public static final ThreadPool CALLS = new ThreadPool("fermata-toThread");

    /** For the library's own, such as name look-ups, which must not queue behind those. */
    public static final ThreadPool SYSTEM = new ThreadPool("fermata-system");

    private static final int THREADS = 64;

    private final AtomicInteger withdrawn = new AtomicInteger();

    private ThreadPool(String name) {
        super(THREADS, Integer.MAX_VALUE, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), daemons(name));
        allowCoreThreadTimeOut(true);
    }

    /** Adds a thread for as long as one of the pool's waits for a loop, whose task may need the pool in turn. */
    static void blocks(int change) {
        if (Thread.currentThread() instanceof Daemon daemon && daemon.makesCalls) {
            CALLS.resize(change);
        }
    }

    private synchronized void resize(int change) {
        setCorePoolSize(getCorePoolSize() + change);
    }

    @Override
    protected void beforeExecute(Thread thread, Runnable call) {
        ((Daemon) thread).makesCalls = this == CALLS;
    }

    private static final class Daemon extends Thread {
        boolean makesCalls;

        Daemon(Runnable work, String name) {
            super(null, work, name, 0, false);
            setDaemon(true);
            setContextClassLoader(ThreadPool.class.getClassLoader());
        }
    }

    /** One that has a thread for each job. */
    public static Executor unbounded(String name) {
        return new ThreadPoolExecutor(
                0, Integer.MAX_VALUE, IDLE_SECONDS, TimeUnit.SECONDS, new SynchronousQueue<>(), daemons(name));
    }

    /** Its threads inherit no thread-local or class loader from whoever happens to need one. */
    public static ThreadFactory daemons(String name) {
        return work -> new Daemon(work, name);
    }

    /** Notes that a queued call was cancelled. A removal scans the queue, so such calls leave it together. */
    public void callWithdrawn(Predicate<Runnable> isWithdrawn) {
        if (withdrawn.incrementAndGet() > getQueue().size() / 2) {
            withdrawn.set(0);
            getQueue().removeIf(isWithdrawn);
        }
    }
}
