package dev.fermata.internal.testing;

import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Lets one thread at a time have a test's loop. There is only ever a rival after a {@code @Timeout} on a separate thread, when
 * JUnit interrupts the method and goes on without waiting for it.
 */
final class Tenancy {
    private static final long PATIENCE_SECONDS = 5;
    private static final long LAST_CHANCE_SECONDS = 1;

    private final Semaphore vacancy = new Semaphore(1);
    private @Nullable Thread tenant;
    private volatile boolean gaveUp;

    /** Returns false if the method that timed out won't leave. */
    boolean tryEnter() throws InterruptedException {
        if (!vacancy.tryAcquire() && !evict()) {
            return false;
        }
        setTenant(Thread.currentThread());
        return true;
    }

    private boolean evict() throws InterruptedException {
        if (gaveUp) {
            return false;
        }
        if (vacancy.tryAcquire(PATIENCE_SECONDS, TimeUnit.SECONDS)) {
            return true;
        }
        // It may have swallowed JUnit's interrupt, or hang in its cleanup.
        interruptTenant();
        gaveUp = !vacancy.tryAcquire(LAST_CHANCE_SECONDS, TimeUnit.SECONDS);
        return !gaveUp;
    }

    /** Waits for as long as it takes. */
    void enter() {
        vacancy.acquireUninterruptibly();
        setTenant(Thread.currentThread());
    }

    void leave() {
        setTenant(null);
        vacancy.release();
    }

    private synchronized void setTenant(@Nullable Thread thread) {
        tenant = thread;
    }

    private synchronized void interruptTenant() {
        if (tenant != null) {
            tenant.interrupt();
        }
    }
}
