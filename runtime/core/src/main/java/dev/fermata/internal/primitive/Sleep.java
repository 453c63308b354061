package dev.fermata.internal.primitive;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Frame;
import dev.fermata.internal.engine.Unchecked;
import org.jspecify.annotations.Nullable;

/** A sleep. Its caller's task is the timer, so nothing of this object stays alive meanwhile. */
public final class Sleep extends Coroutine<Void> {
    private final long nanos;

    public Sleep(long nanos) {
        this.nanos = nanos;
    }

    /** For a task whose cancel is due. That strikes as it yields, so this never has a value. */
    public static <T extends @Nullable Object> Coroutine<T> untilCancelStrikes() {
        return Unchecked.cast(new Sleep(0));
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
