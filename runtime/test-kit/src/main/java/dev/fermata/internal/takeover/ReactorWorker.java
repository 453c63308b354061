package dev.fermata.internal.takeover;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import reactor.core.Disposable;
import reactor.core.Exceptions;
import reactor.core.scheduler.Schedulers;

/** A worker of Reactor's whose jobs run on the loop. */
final class ReactorWorker implements reactor.core.scheduler.Scheduler.Worker {
    private final Takeover takeover;
    private final Source source;
    private final List<ForeignJob> jobs = new ArrayList<>();
    private volatile boolean disposed;

    /**
     * @param isDirect whether it stands for the scheduler itself, which keeps no order unless it has one thread
     * @param hasOneThread whether all of the scheduler's workers share one order
     */
    ReactorWorker(Takeover takeover, String name, Object scheduler, boolean isDirect, boolean hasOneThread) {
        this.takeover = takeover;
        source = isDirect || hasOneThread
                ? new Source(name, scheduler, hasOneThread)
                : new Source(name, this, scheduler, true);
    }

    @Override
    public Disposable schedule(Runnable action) {
        return start(action, 0, ForeignJob.Repeat.NEVER);
    }

    @Override
    public Disposable schedule(Runnable action, long delay, TimeUnit unit) {
        return start(action, unit.toNanos(delay), ForeignJob.Repeat.NEVER);
    }

    @Override
    public Disposable schedulePeriodically(Runnable action, long delay, long period, TimeUnit unit) {
        long nanos = unit.toNanos(period);
        return start(
                action,
                unit.toNanos(delay),
                nanos > 0 ? ForeignJob.Repeat.atRate(nanos) : ForeignJob.Repeat.withDelay(0));
    }

    private Disposable start(Runnable action, long delayNanos, ForeignJob.Repeat repeat) {
        ForeignJob job = new ForeignJob(takeover, source, Schedulers.onSchedule(action), repeat);
        synchronized (jobs) {
            if (disposed) {
                throw Exceptions.failWithRejected();
            }
            // Now and then, so that a long queue costs linear time.
            if (Integer.bitCount(jobs.size()) == 1) {
                jobs.removeIf(ForeignJob::isOver);
            }
            jobs.add(job);
        }
        job.start(delayNanos);
        return new Disposable() {
            @Override
            public void dispose() {
                job.cancel();
            }

            @Override
            public boolean isDisposed() {
                return job.isOver();
            }
        };
    }

    @Override
    public void dispose() {
        List<ForeignJob> left;
        synchronized (jobs) {
            disposed = true;
            left = List.copyOf(jobs);
            jobs.clear();
        }
        left.forEach(ForeignJob::cancel);
    }

    @Override
    public boolean isDisposed() {
        return disposed;
    }
}
