package dev.fermata.internal.engine;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Turns users' durations into nanoseconds between zero and {@link #FOREVER}. */
public final class Nanos {
    /** Stands for 292 years or more, and sets no timer. */
    public static final long FOREVER = Long.MAX_VALUE;

    private Nanos() {}

    public static long ofSeconds(double seconds) {
        // The JIT doesn't fold Math.round, so a yield goes round it.
        if (seconds <= 0) {
            return 0;
        }
        if (Double.isNaN(seconds)) {
            throw new IllegalArgumentException("The number of seconds is NaN");
        }
        return Math.round(seconds * 1e9);
    }

    public static long ofMillis(long millis) {
        return Math.max(0, TimeUnit.MILLISECONDS.toNanos(millis));
    }

    /** How long it is from now to a time of the loop. */
    public static long until(long time, long now) {
        return time == FOREVER ? FOREVER : Math.max(0, time - now);
    }

    public static long of(Duration duration) {
        return Math.max(0, TimeUnit.NANOSECONDS.convert(duration));
    }
}
