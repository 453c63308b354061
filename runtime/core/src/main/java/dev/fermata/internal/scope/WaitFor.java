package dev.fermata.internal.scope;

import dev.fermata.Awaitable;
import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.internal.engine.CancelScope;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.primitive.Tasks;
import dev.fermata.internal.primitive.WrappingOperation;
import org.jspecify.annotations.Nullable;

/**
 * Awaits something in the caller's own task, inside a scope with a deadline.
 *
 * <p>It is its own frame, not an async method: see "Frames" in docs/architecture.md.
 */
public final class WaitFor<T extends @Nullable Object> extends WrappingOperation<T> {
    private static final String FAILED_WHILE_CANCELLED =
            "Work under a timeout or a retry failed while its caller was cancelled";

    private final long nanos;
    private @Nullable CancelScope scope;

    /** What it awaits, if that is a task or promise. */
    private @Nullable Awaitable<T> future;

    private WaitFor(Awaitable<T> awaitable, long nanos) {
        super(awaitable);
        this.nanos = nanos;
    }

    public static <T extends @Nullable Object> Coroutine<T> of(Awaitable<T> awaitable, long nanos) {
        return new WaitFor<>(awaitable, nanos);
    }

    @Override
    protected Coroutine<T> run() {
        return this;
    }

    @Override
    protected @Nullable Object step(Fiber fiber) throws Throwable {
        if (scope != null) {
            return finish(scope, fiber);
        }
        Awaitable<T> inner = takeInner();
        if (!mustSuspendFor(inner, depth + 1)) {
            return takeOutcome();
        }
        future = inner instanceof Coroutine ? null : inner;
        scope = new CancelScope(fiber);
        scope.cancelAfter(nanos);
        state = 1;
        return null;
    }

    private @Nullable Object finish(CancelScope closing, Fiber fiber) throws Throwable {
        closing.close();
        try {
            Object value = takeOutcome();
            if (!closing.isCancelledFromOutside()) {
                return value;
            }
            Tasks.discard(future == null ? this : null, value);
        } catch (CancelledError cancel) {
            throw Deadline.explain(cancel, closing, nanos);
        } catch (Throwable failure) {
            if (!closing.isCancelledFromOutside()) {
                throw failure;
            } else if (future == null) {
                Fibers.report(fiber, FAILED_WHILE_CANCELLED, failure);
            } else {
                Completions.report(Completions.of(future), FAILED_WHILE_CANCELLED);
            }
        }
        throw Fibers.newCancellation(fiber);
    }

    @Override
    protected Coroutine<T> runCancelled() {
        return CancelAll.inPlaceOf(takeInner());
    }

    @Override
    protected void ended() {
        scope = null;
        future = null;
    }
}
