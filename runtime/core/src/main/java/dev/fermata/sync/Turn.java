package dev.fermata.sync;

import dev.fermata.internal.engine.WaitList;
import dev.fermata.internal.engine.Waiter;

/** A place in a line. A waiter that was granted its turn and is then cancelled must pass the turn on. */
abstract class Turn extends Waiter {
    boolean granted;

    /** Wakes the first in the line, or returns false if it is empty. */
    static boolean grantFirst(WaitList line) {
        if (!(line.first() instanceof Turn first)) {
            return false;
        }
        first.wake();
        first.granted = true;
        return true;
    }
}
