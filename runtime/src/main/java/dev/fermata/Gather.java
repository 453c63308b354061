package dev.fermata;

import static java.util.Objects.requireNonNull;

import dev.fermata.engine.Completion;
import dev.fermata.engine.Completions;
import dev.fermata.engine.Fiber;
import dev.fermata.engine.Frame;
import dev.fermata.engine.Scheduler;
import dev.fermata.engine.Unchecked;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs awaitables concurrently, and lists their values or, if it is settled, their outcomes. */
final class Gather<R extends @Nullable Object> extends Coroutine<List<R>> {
    private final boolean settled;
    private List<Awaitable<?>> awaitables;
    private @Nullable Children children;
    private boolean cancelledBeforeStart;

    Gather(Iterable<? extends Awaitable<?>> all, boolean settled) {
        this.settled = settled;
        awaitables = new ArrayList<>();
        for (Awaitable<?> awaitable : all) {
            awaitables.add(requireNonNull(awaitable, "Can't gather null"));
        }
    }

    @Override
    protected @Nullable Object step(Fiber fiber) throws Throwable {
        Scheduler scheduler = Scheduler.of(fiber);
        if (children == null) {
            children = start(scheduler);
            if (children.anyRunning()) {
                suspendOn(children);
                return null;
            }
        }
        try {
            takeOutcome();
        } catch (CancelledError cancel) {
            throw children.reportingFailures(cancel);
        }
        children.throwIfFailed(scheduler);
        List<R> results = new ArrayList<>(children.dependencies().size());
        for (Completion child : children.dependencies()) {
            results.add(Unchecked.<R>cast(settled ? Task.outcomeOf(child) : Completions.resultNow(child)));
        }
        return results;
    }

    private Children start(Scheduler scheduler) {
        // All are checked first, so that a misuse leaves no child running.
        for (Awaitable<?> awaitable : awaitables) {
            if (awaitable instanceof Coroutine<?> coroutine) {
                claimChild(coroutine);
            } else {
                Completions.toAwait(awaitable);
            }
        }
        List<Completion> all = new ArrayList<>(awaitables.size());
        for (Awaitable<?> awaitable : awaitables) {
            all.add(
                    awaitable instanceof Coroutine<?> coroutine
                            ? new Task<>(scheduler, coroutine)
                            : Completions.of(awaitable));
        }
        awaitables = List.of();
        return new Children(all, !settled, cancelledBeforeStart);
    }

    @Override
    protected Frame cleanupIfNeverStarted() {
        cancelledBeforeStart = true;
        return this;
    }

    @Override
    protected void ended() {
        awaitables = List.of();
        children = null;
    }
}
