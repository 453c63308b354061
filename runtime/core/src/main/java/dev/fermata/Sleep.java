package dev.fermata;

import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Frame;
import org.jspecify.annotations.Nullable;

/** A sleep. Its caller's task is the timer, so nothing of this object stays alive meanwhile. */
final class Sleep extends Coroutine<Void> {
    private final long nanos;

    Sleep(long nanos) {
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

    @Override
    protected @Nullable Object step(Fiber fiber) throws Throwable {
        return stepAsOwnCaller();
    }
}
