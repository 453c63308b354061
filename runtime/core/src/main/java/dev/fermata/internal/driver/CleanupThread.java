package dev.fermata.internal.driver;

import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Inbox;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.inspect.TaskDump;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * The thread on which a loop cleans up once its host takes no more work. It is no daemon, so that the JVM waits for that.
 * Cleanup may wait for something that ended with the host, so after the grace its tasks are cancelled again and again,
 * which unwinds them as far as they let it.
 */
final class CleanupThread {
    private static final long CANCEL_EVERY_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final int MAX_CANCELS = 40;

    private final ScheduledThreadPoolExecutor thread = new ScheduledThreadPoolExecutor(1, CleanupThread::newThread);
    final HostExecutor host = new JdkExecutor(thread);
    final RejectedExecutionException reason;
    private final Scheduler scheduler;
    private int cancels;

    CleanupThread(Scheduler scheduler, RejectedExecutionException reason) {
        this.scheduler = scheduler;
        this.reason = reason;
        thread.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        thread.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
    }

    /** It takes a turn now and then, in case it misses one while the host's thread is still inside the loop. */
    void start(Runnable turn) {
        var unusedTurns = thread.scheduleWithFixedDelay(turn, 0, CANCEL_EVERY_NANOS, TimeUnit.NANOSECONDS);
        Runnable insist = () -> scheduler.inbox().post(Inbox.NEWS, this::cancelAgain);
        var unused =
                thread.scheduleWithFixedDelay(insist, scheduler.graceNanos(), CANCEL_EVERY_NANOS, TimeUnit.NANOSECONDS);
    }

    private static Thread newThread(Runnable work) {
        Thread thread = new Thread(null, work, "fermata-shutdown", 0, false);
        thread.setDaemon(false);
        return thread;
    }

    private void cancelAgain() {
        if (cancels++ == 0) {
            scheduler
                    .hooks()
                    .report(
                            "The loop's host has ended, and the time for cleanup has run out. Still at work:\n"
                                    + TaskDump.of(scheduler),
                            null,
                            null);
        }
        scheduler.liveFibers().forEach(Completions::cancel);
    }

    /** Whether the tasks that are left won't end, however often they are cancelled. */
    boolean hasGivenUp() {
        return cancels > MAX_CANCELS;
    }

    void close() {
        thread.shutdown();
    }
}
