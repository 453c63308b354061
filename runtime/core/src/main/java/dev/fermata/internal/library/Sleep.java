package dev.fermata.internal.library;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Frame;

/** A sleep. Its caller's task is the timer, so nothing of this object stays alive meanwhile. */
public final class Sleep extends Coroutine<Void> {
    private final long nanos;

    public Sleep(long nanos) {
        this.nanos = nanos;
    }

    @Override
    protected boolean suspends(Frame caller) throws Throwable {
        return nanos == 0 || super.suspends(caller);
    }

    @Override
    protected long sleepNanos() {
        return nanos;
    }
}
