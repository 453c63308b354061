package dev.fermata.engine;

import java.util.concurrent.locks.LockSupport;

/** How a loop's thread passes the time when nothing is ready. */
public interface Idler {
    /** Blocks until the time is up, {@link #wake} is called or the thread is interrupted. It may return sooner. */
    void idle(long nanos);

    /** Ends the current or next {@link #idle}. Safe from any thread. */
    void wake();

    /** Idles by parking the loop's thread. */
    record Parking(Thread thread) implements Idler {
        @Override
        public void idle(long nanos) {
            if (nanos == Nanos.FOREVER) {
                LockSupport.park(this);
            } else {
                LockSupport.parkNanos(this, nanos);
            }
        }

        @Override
        public void wake() {
            LockSupport.unpark(thread);
        }
    }
}
