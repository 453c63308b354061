package dev.fermata.internal.library;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;

import dev.fermata.Awaitable;
import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.CancelScope;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Unchecked;
import org.jspecify.annotations.Nullable;

/** Awaits something in the caller's own task, inside a scope with a deadline. */
public final class WaitFor<T extends @Nullable Object> extends Wrapper<T> {
    private static final String FAILED_WHILE_CANCELLED = "What waitFor awaited failed while its caller was cancelled";

    private final long nanos;

    public WaitFor(Awaitable<T> awaitable, long nanos) {
        super(awaitable);
        this.nanos = nanos;
    }

    @Async
    @Override
    protected Coroutine<T> run() {
        Awaitable<T> inner = takeInner();
        CancelScope scope = new CancelScope(Fibers.current());
        scope.cancelAfter(nanos);
        try {
            T value = await(inner);
            if (!scope.isCancelledFromOutside()) {
                return result(value);
            }
            Tasks.discard(inner instanceof Coroutine ? this : null, value);
        } catch (CancelledError cancel) {
            throw Unchecked.rethrow(Deadline.explain(cancel, scope, nanos));
        } catch (Throwable failure) {
            if (!scope.isCancelledFromOutside()) {
                throw failure;
            } else if (inner instanceof Coroutine) {
                Fibers.report(scope.fiber(), FAILED_WHILE_CANCELLED, failure);
            } else {
                Completions.report(Completions.of(inner), FAILED_WHILE_CANCELLED);
            }
        } finally {
            scope.close();
        }
        throw Failures.cancellation();
    }

    @Override
    protected Coroutine<T> runCancelled() {
        return CancelAll.inPlaceOf(takeInner());
    }
}
