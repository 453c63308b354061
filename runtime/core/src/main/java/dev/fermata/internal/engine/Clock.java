package dev.fermata.internal.engine;

/** A loop's time, in nanoseconds since it was made: the system's monotonic time, or virtual time that only jumps. */
public final class Clock {
    public final boolean virtual;
    private final long origin;
    private volatile long virtualNow;

    private Clock(boolean virtual, long origin) {
        this.virtual = virtual;
        this.origin = origin;
    }

    public static Clock system() {
        return new Clock(false, System.nanoTime());
    }

    public static Clock virtual() {
        return new Clock(true, 0);
    }

    public long now() {
        return virtual ? virtualNow : System.nanoTime() - origin;
    }

    public void jumpTo(long time) {
        virtualNow = time;
    }
}
