package dev.fermata.internal.driver;

import dev.fermata.internal.engine.Clock;
import dev.fermata.internal.engine.Nanos;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * The jobs that bring a hosted loop back for its timers. Many executors keep a cancelled job until it would have been due,
 * so an alarm is left to ring, and none is set far ahead. One that is early only costs a turn.
 */
final class Alarms {
    private static final long MAX_DELAY_NANOS = TimeUnit.SECONDS.toNanos(1);

    private record Alarm(long time, Future<?> job) {}

    private final ScheduledExecutorService executor;
    private final Clock clock;
    private final Runnable ring;

    /** Earliest first. */
    private final Deque<Alarm> pending = new ArrayDeque<>(2);

    Alarms(ScheduledExecutorService executor, Clock clock, Runnable ring) {
        this.executor = executor;
        this.clock = clock;
        this.ring = ring;
    }

    /** Makes sure that one rings at the deadline or before. */
    void ringBy(long deadline) {
        if (deadline == Nanos.FOREVER) {
            return;
        }
        long now = clock.now();
        while (!pending.isEmpty() && pending.getFirst().time() <= now) {
            pending.removeFirst();
        }
        if (pending.isEmpty() || pending.getFirst().time() > deadline) {
            long delay = Math.min(deadline - now, MAX_DELAY_NANOS);
            pending.addFirst(new Alarm(now + delay, executor.schedule(ring, delay, TimeUnit.NANOSECONDS)));
        }
    }

    void cancelAll() {
        pending.forEach(alarm -> alarm.job().cancel(false));
        pending.clear();
    }
}
