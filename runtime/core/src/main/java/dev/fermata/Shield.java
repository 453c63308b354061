package dev.fermata;

import static java.util.Objects.requireNonNull;

import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Frame;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Waiter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Waits for something without passing a cancel on to it. */
final class Shield<T extends @Nullable Object> extends Coroutine<T> {
    private List<Awaitable<T>> unstarted;
    private @Nullable Completion inner;
    private boolean cancelledBeforeStart;

    Shield(Awaitable<T> awaitable) {
        unstarted = List.of(requireNonNull(awaitable, "awaitable"));
    }

    @Override
    protected @Nullable Object step(Fiber fiber) throws Throwable {
        if (inner == null) {
            inner = startChildren(unstarted, Scheduler.of(fiber)).get(0);
            if (cancelledBeforeStart) {
                throw Scheduler.of(fiber).newCancellation();
            }
            if (!Completions.isDone(inner)) {
                Waiter waiter = new Waiter();
                Completions.listen(inner, waiter);
                suspendOn(waiter);
                return null;
            }
        }
        takeOutcome();
        return Completions.resultNow(inner);
    }

    /** Not even the earliest cancel may keep the work from running. */
    @Override
    protected Frame cleanupIfNeverStarted() {
        cancelledBeforeStart = true;
        return this;
    }

    @Override
    protected void ended() {
        unstarted = List.of();
        inner = null;
    }
}
