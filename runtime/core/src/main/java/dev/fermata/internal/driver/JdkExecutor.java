package dev.fermata.internal.driver;

import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** One of the JDK's executors as the host of a loop. */
record JdkExecutor(ScheduledExecutorService executor) implements HostExecutor {
    @Override
    public void execute(Runnable job) {
        executor.execute(job);
    }

    @Override
    public Runnable schedule(Runnable job, long delayNanos) {
        Future<?> scheduled = executor.schedule(job, delayNanos, TimeUnit.NANOSECONDS);
        return () -> scheduled.cancel(false);
    }

    @Override
    public boolean isShutdown() {
        return executor.isShutdown();
    }
}
