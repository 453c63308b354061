package dev.fermata.internal.driver;

import dev.fermata.internal.engine.Clock;
import dev.fermata.internal.engine.Nanos;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;

/**
 * The jobs that bring a hosted loop back for its timers. Many executors keep a cancelled job until it would have been due,
 * so an alarm is left to ring, and none is set far ahead. One that is early only costs a turn.
 */
final class HostTimers {
    private static final long MAX_DELAY_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final HostExecutor host;
    private final Clock clock;
    private final Runnable ring;

    /** Earliest first. */
    private final Deque<Alarm> pending = new ArrayDeque<>(2);

    /** When the first of those rings, if that is known. */
    private long earliest = Nanos.FOREVER;

    private final class Alarm implements Runnable {
        final long time;
        final Runnable cancel;
        volatile boolean hasRung;

        Alarm(long now, long delay) {
            time = now + delay;
            cancel = host.schedule(this, delay);
        }

        @Override
        public void run() {
            hasRung = true;
            ring.run();
        }
    }

    HostTimers(HostExecutor host, Clock clock, Runnable ring) {
        this.host = host;
        this.clock = clock;
        this.ring = ring;
    }

    /** Makes sure that one rings at the deadline or before. */
    void ringBy(long deadline) {
        if (deadline < earliest) {
            set(deadline);
        }
    }

    /** Called in each turn, since an alarm may have rung for it. */
    void mayHaveRung() {
        earliest = Nanos.FOREVER;
    }

    private void set(long deadline) {
        while (!pending.isEmpty() && pending.getFirst().hasRung) {
            pending.removeFirst();
        }
        if (pending.isEmpty() || pending.getFirst().time > deadline) {
            long now = clock.now();
            long delay = Nanos.until(deadline, now);
            pending.addFirst(new Alarm(now, clock.isHostsOwn() ? delay : Math.min(delay, MAX_DELAY_NANOS)));
        }
        earliest = pending.getFirst().time;
    }

    void cancelAll() {
        pending.forEach(alarm -> alarm.cancel.run());
        pending.clear();
    }
}
