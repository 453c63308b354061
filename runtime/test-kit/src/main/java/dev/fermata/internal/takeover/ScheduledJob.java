package dev.fermata.internal.takeover;

import java.util.concurrent.Callable;
import java.util.concurrent.Delayed;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What a {@code ScheduledExecutorService} that is taken over returns. */
final class ScheduledJob extends FutureTask<Object> implements ScheduledFuture<Object> {
    private final ExecutorService executor;
    private final boolean repeats;
    private final ForeignJob job;

    ScheduledJob(Takeover takeover, Source source, Callable<Object> call, ForeignJob.@Nullable Repeat repeat) {
        super(call);
        executor = (ExecutorService) source.executor();
        repeats = repeat != null;
        job = new ForeignJob(takeover, source, this, repeat == null ? ForeignJob.Repeat.NEVER : repeat);
    }

    ScheduledJob start(long delayNanos) {
        job.start(delayNanos);
        return this;
    }

    @Override
    public void run() {
        if (!repeats) {
            super.run();
        } else if (executor.isShutdown() || !runAndReset()) {
            cancel(false);
        }
    }

    /** Never interrupts, since the thread is the loop's. */
    @Override
    public boolean cancel(boolean mayInterrupt) {
        job.cancel();
        return super.cancel(false);
    }

    @Override
    public long getDelay(TimeUnit unit) {
        return unit.convert(job.nanosLeft(), TimeUnit.NANOSECONDS);
    }

    @Override
    public int compareTo(Delayed other) {
        return Long.compare(job.nanosLeft(), other.getDelay(TimeUnit.NANOSECONDS));
    }
}
