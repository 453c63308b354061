package dev.fermata.adapter;

import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.internal.bridge.Callback;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.primitive.Failures;
import dev.fermata.internal.primitive.Finished;
import dev.fermata.internal.primitive.Operation;
import dev.fermata.internal.primitive.Sleep;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One await of a cold value, such as a {@code Mono}. A subclass is also the framework's subscriber, so an await is one object.
 * Make one inside the awaiting task, for each await. The members that it inherits are not API.
 *
 * <p>The await ends only after the cleanup of each {@link Launch} that {@link #stop} has cancelled, and of each child that an
 * operator has.
 *
 * @param <S> the type that it awaits
 * @param <T> the type of the value
 */
public abstract class Await<S, T extends @Nullable Object> extends Callback<T> {
    /** Makes one for the running task. */
    protected Await() {
        super(Fibers.current(), true);
    }

    /** Returns a coroutine that makes an await and subscribes when it is awaited, for {@code waitFor} or {@code gather}. */
    public static <S, T extends @Nullable Object> Coroutine<T> later(S source, Supplier<? extends Await<S, T>> await) {
        return new Later<>(source, await);
    }

    /**
     * Subscribes, unless the task has been cancelled from outside. The result must be awaited straight away, as the processor
     * does with that of an {@link dev.fermata.annotations.AwaitAdapter}'s {@code via}.
     */
    public final Coroutine<T> now(S source) {
        if (isCancelDue()) {
            return Sleep.untilCancelStrikes();
        }
        adoptWhatStarts();
        try {
            subscribe(source);
        } catch (Throwable thrown) {
            startFailed(thrown);
            throw thrown;
        }
        return started();
    }

    /** Subscribes to the source, with the {@link #asParent parent} in its context. What this throws, the await throws. */
    protected abstract void subscribe(S source);

    /** Cancels the subscription. Called once at most, inside the cancel, on the loop and in the awaiting task's context. */
    @Override
    protected abstract void stop();

    /** Releases a value that has come and doesn't reach the user's code. Called on the loop, for as long as that runs. */
    @Override
    protected abstract void discard(T value);

    /** This await as a parent, to send along with the subscription. Safe from any thread. */
    protected final Parent asParent() {
        return new FamilyParent(family());
    }

    /** Ends the await with a value, or else discards that. Safe from any thread. */
    protected final void resume(T value) {
        if (!endWith(value)) {
            discardLate(value);
        }
    }

    /** Makes the await throw, from any thread. Returns false if it was over, and the failure is then yours to report. */
    protected final boolean fail(Throwable failure) {
        return endWithFailure(failure);
    }

    /** Whether the caller is inside {@link #subscribe}, on the task's own thread. */
    protected final boolean isSubscribing() {
        return isStarting();
    }

    private static final class Later<S, T extends @Nullable Object> extends Operation<T> {
        private final Supplier<? extends Await<S, T>> supplier;
        private @Nullable S source;
        private @Nullable Await<S, T> await;

        Later(S source, Supplier<? extends Await<S, T>> supplier) {
            this.source = source;
            this.supplier = supplier;
        }

        @Override
        protected Coroutine<T> run() {
            S once = requireNonNull(source);
            source = null;
            await = supplier.get();
            return await.now(once);
        }

        @Override
        protected Coroutine<T> runCancelled() {
            source = null;
            return Finished.withFailure(Failures.cancellation());
        }

        @Override
        protected void discardByDefault(@Nullable Object value) {
            requireNonNull(await).discard(Unchecked.<T>cast(value));
        }
    }
}
