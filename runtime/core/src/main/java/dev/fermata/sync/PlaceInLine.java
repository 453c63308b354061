package dev.fermata.sync;

import dev.fermata.internal.engine.WaitList;
import dev.fermata.internal.engine.Waiter;
import org.jspecify.annotations.Nullable;

/** A place in a line. A waiter that was granted its turn and is then cancelled must pass the turn on. */
abstract class PlaceInLine extends Waiter {
    boolean granted;

    /** Declared again, as is {@link #cancelled}, so that a {@link SharedGuard} may call it. */
    @Override
    protected abstract @Nullable Object outcome();

    @Override
    protected abstract void cancelled();

    /** Declared again for the same reason. */
    @Override
    protected abstract @Nullable Object line();

    /** Wakes the first in the line, or returns false if it is empty. */
    static boolean grantFirst(WaitList line) {
        if (!(line.first() instanceof PlaceInLine first)) {
            return false;
        }
        first.wake();
        first.granted = true;
        return true;
    }
}
