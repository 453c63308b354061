package dev.fermata;

import dev.fermata.engine.Fiber;
import org.jspecify.annotations.Nullable;

/** A sleep. Its caller's task is the timer, so nothing of this object stays alive meanwhile. */
final class Sleep extends Coroutine<Void> {
    private final long nanos;

    Sleep(long nanos) {
        this.nanos = nanos;
    }

    @Override
    protected long sleepNanos() {
        return nanos;
    }

    /** Runs only as the root of a task, where it has to be its own caller. */
    @Override
    protected @Nullable Object step(Fiber fiber) throws Throwable {
        if (state != 0) {
            return takeOutcome();
        }
        slot = this;
        state = 1;
        return null;
    }
}
