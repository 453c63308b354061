package dev.fermata;

import static java.util.Objects.requireNonNull;

import dev.fermata.internal.engine.CancelScope;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Frame;
import dev.fermata.internal.engine.Scheduler;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Awaits something in the caller's own task, inside a scope with a deadline. */
final class WaitFor<T extends @Nullable Object> extends Coroutine<T> {
    private static final String FAILED_WHILE_CANCELLED = "What waitFor awaited failed while its caller was cancelled";

    private final long nanos;
    private @Nullable Awaitable<T> awaitable;
    private @Nullable CancelScope scope;

    WaitFor(Awaitable<T> awaitable, long nanos) {
        this.awaitable = requireNonNull(awaitable, "awaitable");
        this.nanos = nanos;
    }

    @Override
    protected @Nullable Object step(Fiber fiber) throws Throwable {
        if (scope != null) {
            return finish(scope, fiber);
        }
        // The awaitable takes this frame's place in the count.
        if (!mustSuspendFor(awaitable, depth)) {
            return takeOutcome();
        }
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
        } catch (CancelledError cancel) {
            throw TimeoutError.ifDeadlineCaused(cancel, closing, nanos);
        } catch (Throwable failure) {
            if (!closing.isCancelledFromOutside()) {
                throw failure;
            }
            report(failure, fiber);
        }
        throw Scheduler.of(fiber).newCancellation();
    }

    private void report(Throwable failure, Fiber fiber) {
        if (awaitable instanceof Coroutine) {
            Scheduler.of(fiber).host().report(FAILED_WHILE_CANCELLED, failure, fiber);
        } else {
            Completions.report(Completions.of(requireNonNull(awaitable)), FAILED_WHILE_CANCELLED);
        }
    }

    @Override
    protected Frame cleanupIfNeverStarted() {
        Gather<?> cleanup = new Gather<>(List.of(requireNonNull(awaitable)), Gather.Mode.OUTCOMES);
        ended();
        return cleanup.cleanupIfNeverStarted();
    }

    @Override
    protected void ended() {
        awaitable = null;
        scope = null;
    }
}
