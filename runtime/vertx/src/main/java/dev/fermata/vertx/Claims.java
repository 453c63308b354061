package dev.fermata.vertx;

import java.util.Map;
import java.util.WeakHashMap;

/** For each future, how many waiters have its value. */
final class Claims {
    /** Stands in place of a count, and no later claim brings it up to zero. */
    private static final int RELEASED = Integer.MIN_VALUE / 2;

    private final Map<Object, Integer> counts = new WeakHashMap<>(2);
    private final boolean isComplete;

    /** @param isComplete false if there may be earlier claims that this doesn't know of */
    Claims(boolean isComplete) {
        this.isComplete = isComplete;
    }

    synchronized void count(Object future, int change) {
        counts.merge(future, change, Integer::sum);
    }

    /** Returns true, once, if nobody has the value. The caller must then release it. */
    synchronized boolean takeUnclaimed(Object future) {
        if (!isComplete || counts.getOrDefault(future, 0) != 0) {
            return false;
        }
        counts.put(future, RELEASED);
        return true;
    }
}
