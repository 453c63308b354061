package dev.fermata;

import static java.util.Objects.requireNonNull;

import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Frame;
import dev.fermata.internal.engine.Scheduler;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs awaitables concurrently, and ends when all of them have. */
final class Gather<T extends @Nullable Object> extends Coroutine<T> {
    /** What it gives. */
    enum Mode {
        /** The list of values. The first failure cancels the rest. */
        VALUES,
        /** The list of outcomes. */
        OUTCOMES,
        /** The outcome of the first to end, which cancels the rest. */
        FIRST,
        /** Nothing: it cancels them all at once. */
        NOTHING
    }

    private final Mode mode;
    private List<Awaitable<?>> awaitables;
    private @Nullable Children children;
    private @Nullable Completion first;
    private boolean cancelledBeforeStart;

    Gather(Iterable<? extends Awaitable<?>> all, Mode mode) {
        this.mode = mode;
        awaitables = listOf(all);
        if (mode == Mode.FIRST && awaitables.isEmpty()) {
            throw new IllegalArgumentException("A race of nothing would never end");
        }
    }

    static List<Awaitable<?>> listOf(Iterable<? extends Awaitable<?>> all) {
        List<Awaitable<?>> list = new ArrayList<>();
        for (Awaitable<?> awaitable : all) {
            list.add(requireNonNull(awaitable, "Can't await null"));
        }
        return list;
    }

    @Override
    protected @Nullable Object step(Fiber fiber) throws Throwable {
        Scheduler scheduler = Scheduler.of(fiber);
        if (children == null) {
            children = start(scheduler);
            if (children.running() > 0) {
                suspendOn(children);
                return null;
            }
        }
        try {
            takeOutcome();
        } catch (CancelledError cancel) {
            children.reportFailures(null);
            throw cancel;
        }
        children.throwIfFailed(scheduler);
        if (mode == Mode.VALUES || mode == Mode.OUTCOMES) {
            return results(children.all);
        }
        children.reportFailures(first == null ? null : Completions.failure(first));
        return first == null ? null : Completions.resultNow(first);
    }

    private List<@Nullable Object> results(List<Completion> ended) {
        List<@Nullable Object> results = new ArrayList<>(ended.size());
        for (Completion child : ended) {
            results.add(mode == Mode.OUTCOMES ? Task.outcomeOf(child) : Completions.resultNow(child));
        }
        return results;
    }

    private Children start(Scheduler scheduler) {
        Children started = new Children(startChildren(awaitables, scheduler)) {
            @Override
            void childEnded(Completion child) {
                if (mode == Mode.FIRST && first == null) {
                    first = child;
                    unwind(null);
                } else if (mode == Mode.VALUES && Completions.failure(child) != null) {
                    unwind(Completions.failure(child));
                }
            }
        };
        awaitables = List.of();
        if (cancelledBeforeStart || mode == Mode.NOTHING) {
            started.unwind(null);
        }
        if (cancelledBeforeStart) {
            started.abort();
        }
        started.all.forEach(started::watch);
        return started;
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
        first = null;
    }
}
