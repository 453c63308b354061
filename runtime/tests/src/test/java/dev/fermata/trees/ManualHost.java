package dev.fermata.trees;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Delayed;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;

/** An executor that the test's thread drives. In each tick it runs one job, and then its own events that are due. */
final class ManualHost extends AbstractExecutorService implements ScheduledExecutorService {
    private record Event(long tick, int number, Runnable action) {}

    private final Queue<Runnable> jobs = new ConcurrentLinkedQueue<>();
    private final List<Alarm<?>> distantAlarms = new ArrayList<>();
    private final Queue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::tick).thenComparingInt(Event::number));
    private long tick;
    private int eventsMade;

    void after(int ticks, Runnable action) {
        events.add(new Event(tick + ticks, eventsMade++, action));
    }

    void runUntilIdle() {
        for (; !jobs.isEmpty() || !events.isEmpty(); tick++) {
            Runnable job = jobs.poll();
            if (job != null) {
                job.run();
            }
            while (!events.isEmpty() && events.peek().tick() <= tick) {
                events.remove().action().run();
            }
        }
    }

    boolean hasAlarms() {
        return distantAlarms.stream().anyMatch(alarm -> !alarm.isCancelled());
    }

    @Override
    public void execute(Runnable job) {
        jobs.add(job);
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable job, long delay, TimeUnit unit) {
        return schedule(Executors.callable(job), delay, unit);
    }

    /** An alarm is either due already, or for {@link World#NEVER}. */
    @Override
    public <V> ScheduledFuture<V> schedule(Callable<V> job, long delay, TimeUnit unit) {
        Alarm<V> alarm = new Alarm<>(job);
        if (unit.toMinutes(delay) > 0) {
            distantAlarms.add(alarm);
        } else if (unit.toMillis(delay) < 200) {
            // No real time passes here, so the alarms with which an idle loop looks for leftovers would never stop.
            jobs.add(alarm);
        }
        return alarm;
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable job, long delay, long period, TimeUnit unit) {
        throw new UnsupportedOperationException();
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable job, long delay, long period, TimeUnit unit) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void shutdown() {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<Runnable> shutdownNow() {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
        throw new UnsupportedOperationException();
    }

    @Override
    public boolean isShutdown() {
        return false;
    }

    @Override
    public boolean isTerminated() {
        return false;
    }

    private static final class Alarm<V> extends FutureTask<V> implements ScheduledFuture<V> {
        Alarm(Callable<V> job) {
            super(job);
        }

        /** A plain {@code FutureTask} would hide it from the test. */
        @Override
        protected void setException(Throwable failure) {
            throw new AssertionError("An alarm failed", failure);
        }

        @Override
        public long getDelay(TimeUnit unit) {
            throw new UnsupportedOperationException();
        }

        @Override
        public int compareTo(Delayed other) {
            throw new UnsupportedOperationException();
        }
    }
}
