package dev.fermata;

import static java.util.Objects.requireNonNull;

import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.PromiseBase;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Unchecked;
import org.jspecify.annotations.Nullable;

/**
 * An outcome that is set by hand, like asyncio's {@code Future}. It can be awaited any number of times. If it fails and
 * nobody has awaited it by the end of the run, the loop's exception handler is told.
 *
 * <p>It belongs to the loop that makes or first uses it. While that loop runs, its methods throw {@link
 * IllegalStateException} on another thread.
 *
 * @param <T> the type of its value
 */
public final class Promise<T extends @Nullable Object> extends PromiseBase implements Awaitable<T> {
    /** Makes one that is not done. */
    public Promise() {}

    /** Returns it a value and queues its waiters. Returns false if it was done already. */
    public boolean complete(T value) {
        return settleWithValue(value);
    }

    /** Returns it a failure and queues its waiters. Returns false if it was done already. */
    public boolean fail(Throwable cause) {
        return settleWithFailure(requireNonNull(cause, "cause"), cause instanceof CancelledError);
    }

    /** Fails it with a {@link CancelledError}. Returns false if it was done already. */
    public boolean cancel() {
        Completion self = Completions.of(this);
        return Scheduler.running() == null ? fail(new CancelledError()) : Completions.cancel(self);
    }

    /** Whether it has an outcome. */
    public boolean isDone() {
        return Completions.isDone(Completions.of(this));
    }

    /** Whether it has ended with a {@link CancelledError}. */
    public boolean isCancelled() {
        return Completions.isCancelled(Completions.of(this));
    }

    /**
     * Returns its value, or throws its failure as itself, checked or not.
     *
     * @throws IllegalStateException if it is not done
     */
    public T resultNow() {
        return Unchecked.cast(Completions.resultNow(Completions.of(this)));
    }

    @Override
    public String toString() {
        return "Promise@" + Integer.toHexString(hashCode());
    }
}
