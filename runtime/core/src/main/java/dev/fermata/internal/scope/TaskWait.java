package dev.fermata.internal.scope;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.result;
import static dev.fermata.internal.primitive.Park.park;

import dev.fermata.Asyncio.Split;
import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Waiter;
import dev.fermata.internal.loop.LoopCore;
import dev.fermata.internal.primitive.Failures;
import dev.fermata.internal.primitive.Finished;
import dev.fermata.internal.primitive.Operation;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Waits for some or all of several tasks, and leaves them alone. It answers for a failure only while it may yet hand that over. */
public final class TaskWait<T extends @Nullable Object> extends Operation<Split<T>> {
    private final boolean forAll;
    private final long nanos;
    private List<Task<T>> tasks;

    /** The failed tasks that nobody had seen before it returned them. */
    private final List<Completion> handedOver = new ArrayList<>(0);

    private TaskWait(Collection<Task<T>> tasks, boolean forAll, long nanos) {
        this.tasks = List.copyOf(new LinkedHashSet<>(tasks));
        this.forAll = forAll;
        this.nanos = nanos;
    }

    public static <T extends @Nullable Object> Coroutine<Split<T>> of(
            Collection<Task<T>> tasks, boolean forAll, long nanos) {
        return new TaskWait<>(tasks, forAll, nanos);
    }

    @Async
    @Override
    protected Coroutine<Split<T>> run() {
        List<Task<T>> all = tasks;
        tasks = List.of();
        all.forEach(Completions::toAwait);
        Watch watch = new Watch(forAll ? all.size() : Math.min(1, all.size()));
        try {
            all.forEach(watch::add);
            await(untilEnough(watch));
            Split<T> split = split(all);
            watch.hasHandedOver = true;
            return result(split);
        } finally {
            watch.stop();
        }
    }

    @Async
    private Coroutine<Void> untilEnough(Watch watch) {
        try {
            return WaitFor.of(watch.whenEnough(), nanos);
        } catch (TimeoutError timeIsUp) {
            return done();
        }
    }

    private Split<T> split(List<Task<T>> all) {
        List<Task<T>> done = new ArrayList<>();
        List<Task<T>> pending = new ArrayList<>();
        for (Task<T> task : all) {
            (task.isDone() ? done : pending).add(task);
            if (Completions.isUnseenFailure(task)) {
                handedOver.add(task);
            }
        }
        return new Split<>(List.copyOf(done), List.copyOf(pending));
    }

    @Override
    protected Coroutine<Split<T>> runCancelled() {
        tasks = List.of();
        return Finished.withFailure(Failures.cancellation());
    }

    @Override
    protected void discardByDefault(@Nullable Object value) {
        Children.report(handedOver, null);
    }

    /** What the caller parks on. */
    private static final class Watch extends Waiter {
        private final IdentityHashMap<Completion, Integer> watchers =
                LoopCore.of(Scheduler.of(Fibers.current())).watchedFailures;
        private final List<Listener> listeners = new ArrayList<>();
        private int missing;
        private boolean stopped;

        /** The failures then stay held, until somebody looks at them or nobody can. */
        boolean hasHandedOver;

        Watch(int needed) {
            missing = needed;
        }

        void add(Completion task) {
            Listener listener = new Listener(task);
            listeners.add(listener);
            Completions.listen(task, listener);
        }

        @Async
        Coroutine<Void> whenEnough() {
            return missing > 0 ? park(this) : done();
        }

        void stop() {
            stopped = true;
            for (Listener listener : listeners) {
                listener.wake();
                boolean wasLast = listener.holdsFailure
                        && watchers.computeIfPresent(listener.task, (task, count) -> count > 1 ? count - 1 : null)
                                == null;
                if (wasLast && !hasHandedOver && Completions.isUnseenFailure(listener.task)) {
                    Completions.reportSoonUnlessAwaited(listener.task);
                }
            }
        }

        @Override
        public @Nullable Completion awaited() {
            return listeners.stream()
                    .map(listener -> listener.task)
                    .filter(task -> !Completions.isDone(task))
                    .findFirst()
                    .orElse(null);
        }

        @Override
        public String describe() {
            return missing + " more of " + listeners.size() + " tasks to end";
        }

        private final class Listener extends Waiter {
            final Completion task;
            boolean holdsFailure;

            Listener(Completion task) {
                this.task = task;
            }

            @Override
            protected void woken() {
                if (stopped) {
                    return;
                }
                holdsFailure = Completions.isUnseenFailure(task);
                if (holdsFailure) {
                    Completions.holdFailure(task);
                    watchers.merge(task, 1, Integer::sum);
                }
                if (--missing == 0) {
                    Watch.this.wake();
                }
            }
        }
    }
}
