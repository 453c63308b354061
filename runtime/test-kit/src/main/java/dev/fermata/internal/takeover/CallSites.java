package dev.fermata.internal.takeover;

import java.util.Calendar;
import java.util.Date;
import java.util.Random;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What rewritten classes call. On a thread that is not taken over, each does what the original did. */
@SuppressWarnings("JavaUtilDate") // It stands in for users' calls.
public final class CallSites {
    private CallSites() {}

    public static long nanoTime() {
        Takeover takeover = Takeover.current();
        return takeover == null ? System.nanoTime() : takeover.nanoTime();
    }

    public static long currentTimeMillis() {
        Takeover takeover = Takeover.current();
        return takeover == null
                ? System.currentTimeMillis()
                : takeover.instant().toEpochMilli();
    }

    public static Date newDate() {
        return new Date(currentTimeMillis());
    }

    public static Calendar setToNow(Calendar calendar) {
        if (Takeover.current() != null) {
            calendar.setTimeInMillis(currentTimeMillis());
        }
        return calendar;
    }

    /** A {@code System::nanoTime} from before the agent came can't be rewritten, so it is known by its answer. */
    public static long getAsLong(LongSupplier supplier) {
        if (Takeover.current() == null || !supplier.getClass().isHidden()) {
            return supplier.getAsLong();
        }
        long nanos = System.nanoTime();
        long millis = System.currentTimeMillis();
        long answer = supplier.getAsLong();
        if (nanos <= answer && answer <= System.nanoTime()) {
            return nanoTime();
        }
        return millis <= answer && answer <= System.currentTimeMillis() ? currentTimeMillis() : answer;
    }

    public static void drawsNext(String className) {
        Takeover takeover = Takeover.current();
        if (takeover != null) {
            takeover.drawer = className;
        }
    }

    public static Random newRandom() {
        Random random = new Random();
        madeRandom(random, "");
        return random;
    }

    public static void madeRandom(Object random, String className) {
        UnseededRandoms.add(random, className);
    }

    public static void readRandom(@Nullable Object random, String field) {
        if (random != null && Takeover.current() != null) {
            UnseededRandoms.addIfFieldIsUnseeded(random, field);
        }
    }

    public static void setSeed(Random random, long seed) {
        random.setSeed(seed);
        UnseededRandoms.noteSeeded(random);
    }

    /** Comes before each {@code Thread.sleep}. */
    public static void sleeps() {
        Takeover takeover = Takeover.current();
        if (takeover != null) {
            SwallowedHooks.refuseToBlock(takeover);
        }
    }

    /** Comes before each backward jump. */
    public static void loops() {
        if (Watchdog.isAnySuspect()) {
            Takeover takeover = Takeover.current();
            if (takeover != null) {
                takeover.guard.stopIfSpinning();
            }
        }
    }
}
