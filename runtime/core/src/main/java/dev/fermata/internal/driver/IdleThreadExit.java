package dev.fermata.internal.driver;

import dev.fermata.internal.engine.IdleWait;
import dev.fermata.internal.engine.Scheduler;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;

/** Lets the thread of an idle loop end, and starts another for the next message. The loop and all that belongs to it live on. */
final class IdleThreadExit implements IdleWait {
    private final Scheduler scheduler;
    private final long maxIdleNanos;
    private final ThreadFactory threads;
    private final Runnable carryOn;
    private final AtomicBoolean isDormant = new AtomicBoolean();
    private long jobsRun = -1;
    private long idleSince;

    IdleThreadExit(Scheduler scheduler, long maxIdleNanos, ThreadFactory threads, Runnable carryOn) {
        this.scheduler = scheduler;
        this.maxIdleNanos = maxIdleNanos;
        this.threads = threads;
        this.carryOn = carryOn;
    }

    /** How much longer the thread of a loop with no timer should wait. With zero it should end. */
    long patience() {
        long now = System.nanoTime();
        if (jobsRun != scheduler.jobsRun()) {
            jobsRun = scheduler.jobsRun();
            idleSince = now;
        }
        boolean isNeeded = scheduler.hasLeftovers()
                || (scheduler.poller() != null && scheduler.poller().isAwaited());
        return isNeeded ? maxIdleNanos : Math.max(0, maxIdleNanos - (now - idleSince));
    }

    /** The last thing that the thread does. The loop stays this thread's, so that no other may touch it. */
    void begin() {
        jobsRun = -1;
        scheduler.leave(null, Thread.currentThread());
        scheduler.inbox().wakeThrough(this);
        isDormant.set(true);
        if (scheduler.inbox().hasMail()) {
            wake();
        }
    }

    @Override
    public void wake() {
        if (isDormant.compareAndSet(true, false)) {
            try {
                threads.newThread(carryOn).start();
            } catch (OutOfMemoryError noThread) {
                isDormant.set(true);
                throw noThread;
            }
        }
    }
}
