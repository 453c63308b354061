package dev.fermata.internal.engine;

import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** A loop's time, in nanoseconds since it was made: the system's monotonic time, a host's own, or virtual time that only jumps. */
public final class Clock {
    public final boolean virtual;

    /** Null for the system's. */
    private volatile @Nullable LongSupplier source;

    private final long origin;
    private volatile long virtualNow;

    private Clock(boolean virtual, @Nullable LongSupplier source) {
        this.virtual = virtual;
        this.source = source;
        origin = source == null ? System.nanoTime() : source.getAsLong();
    }

    public static Clock system() {
        return new Clock(false, null);
    }

    public static Clock virtual() {
        return new Clock(true, null);
    }

    public static Clock of(LongSupplier nanoTime) {
        return new Clock(false, nanoTime);
    }

    public long now() {
        LongSupplier own = source;
        return virtual ? virtualNow : (own == null ? System.nanoTime() : own.getAsLong()) - origin;
    }

    /** Whether it is a host's own time, which may pass much faster than the system's. */
    public boolean isHostsOwn() {
        return source != null;
    }

    /** Goes on at the system's pace, since a host that has ended may have stopped its clock. */
    public void leaveHost() {
        LongSupplier own = source;
        if (own != null) {
            long offset = own.getAsLong() - System.nanoTime();
            source = () -> System.nanoTime() + offset;
        }
    }

    public void jumpTo(long time) {
        virtualNow = time;
    }
}
