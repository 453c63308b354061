package dev.fermata.internal.takeover;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** A daemon thread that looks at each loop in virtual time now and then, to find a step that doesn't end. */
final class Watchdog {
    private static final long PERIOD_MILLIS = 25;
    private static final Map<StepGuard, Thread> WATCHED = new ConcurrentHashMap<>();

    @SuppressWarnings("NonFinalStaticField")
    private static volatile boolean anySuspect;

    private static final AtomicBoolean IS_RUNNING = new AtomicBoolean();

    private Watchdog() {}

    /** Every loop of the user's asks this, so it is one read. */
    static boolean isAnySuspect() {
        return anySuspect;
    }

    static void watch(StepGuard guard, Runnable work) {
        if (!IS_RUNNING.get() && IS_RUNNING.compareAndSet(false, true)) {
            // It inherits no thread-local, so a run doesn't take it for a thread of the scenario's.
            Thread thread = new Thread(null, Watchdog::patrol, "fermata-watchdog", 0, false);
            thread.setDaemon(true);
            thread.start();
        }
        WATCHED.put(guard, Thread.currentThread());
        try {
            work.run();
        } finally {
            WATCHED.remove(guard);
        }
    }

    private static void patrol() {
        try {
            while (true) {
                Thread.sleep(PERIOD_MILLIS);
                boolean found = false;
                for (Map.Entry<StepGuard, Thread> watched : WATCHED.entrySet()) {
                    found |= watched.getKey().inspect(watched.getValue(), PERIOD_MILLIS);
                }
                anySuspect = found;
            }
        } catch (InterruptedException e) {
            // A build tool is clearing up. The next loop starts another.
            anySuspect = false;
        } finally {
            IS_RUNNING.set(false);
        }
    }
}
