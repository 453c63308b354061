package dev.fermata.internal.scope;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static dev.fermata.internal.primitive.Park.park;
import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncIterator;
import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.LoopAffinity;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.engine.WaitList;
import dev.fermata.internal.engine.Waiter;
import dev.fermata.internal.primitive.Discardable;
import dev.fermata.internal.primitive.Operation;
import dev.fermata.internal.primitive.Tasks;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The values of awaitables, in the order that they finish. */
public final class AsCompleted<T> implements AsyncIterator<T> {
    private final LoopAffinity owner = new LoopAffinity();
    private final Results results = new Results();
    private final boolean itemsAreTasks;
    private List<Awaitable<?>> unstarted;

    public AsCompleted(Iterable<? extends Awaitable<?>> all, boolean itemsAreTasks) {
        this.itemsAreTasks = itemsAreTasks;
        unstarted = Tasks.listOf(all);
    }

    @Override
    public Coroutine<Optional<T>> next() {
        return new Next();
    }

    @Override
    public Coroutine<Void> stop() {
        owner.check();
        List<Awaitable<?>> rest = new ArrayList<>(unstarted);
        for (Child child : results.remaining) {
            rest.add((Awaitable<?>) Completions.future(child.completion));
        }
        unstarted = List.of();
        results.abandon();
        unwatch();
        return new CancelAll<>(rest);
    }

    private void start(int depth) {
        List<Completion> started = Tasks.startChildren(unstarted, depth);
        Results watched = results;
        Tasks.running("asCompleted").loose().watch(this, self -> watched.abandon());
        for (int i = 0; i < started.size(); i++) {
            Child child = new Child(results, started.get(i), Discardable.of(unstarted.get(i)));
            results.remaining.add(child);
            Completions.listen(child.completion, child);
        }
        unstarted = List.of();
    }

    private void unwatch() {
        Scheduler scheduler = owner.scheduler();
        if (scheduler != null) {
            scheduler.loose().forget(this);
        }
    }

    /** What the children reach. It is apart from the iterator, so that the loop can tell when that has been dropped. */
    private static final class Results {
        final WaitList consumers = new WaitList();

        /** The children that have not been handed out, finished or not. */
        final Set<Child> remaining = new LinkedHashSet<>();

        final Queue<Child> finished = new ArrayDeque<>();

        void abandon() {
            remaining.clear();
            while (!finished.isEmpty()) {
                finished.remove().discard();
            }
            consumers.wakeAll();
        }
    }

    private static final class Child extends Waiter {
        final Results results;
        final Completion completion;
        final @Nullable Discardable source;

        Child(Results results, Completion completion, @Nullable Discardable source) {
            this.results = results;
            this.completion = completion;
            this.source = source;
        }

        @Override
        protected void woken() {
            if (results.remaining.contains(this)) {
                Completions.holdFailure(completion);
                results.finished.add(this);
                results.consumers.wakeAll();
            } else {
                discard();
            }
        }

        void discard() {
            Tasks.discardValue(completion, source);
        }
    }

    private final class Next extends Operation<Optional<T>> {
        private @Nullable Discardable source;

        @Async
        @Override
        protected Coroutine<Optional<T>> run() {
            owner.check();
            if (!unstarted.isEmpty()) {
                start(childDepth());
            }
            while (results.finished.isEmpty() && !results.remaining.isEmpty()) {
                await(park(results.consumers.add(Waiter.of("the next result of asCompleted"))));
            }
            Child child = results.finished.poll();
            if (child == null) {
                return result(Optional.empty());
            }
            results.remaining.remove(child);
            if (results.remaining.isEmpty()) {
                unwatch();
            }
            if (itemsAreTasks) {
                return result(Optional.of(Unchecked.<T>cast(handOver(child.completion))));
            }
            source = child.source;
            return result(Optional.of(requireNonNull(
                    Unchecked.<T>cast(Completions.resultNow(child.completion)),
                    "asCompleted can't give null as an item. Use asCompletedTasks for work with no value.")));
        }

        private Completion handOver(Completion task) {
            if (Completions.isUnseenFailure(task)) {
                Completions.markDelivered(task);
                source = unseen -> Children.report(List.of((Completion) requireNonNull(unseen)), null);
            }
            return task;
        }

        /** It takes nothing, so the next call can. */
        @Override
        protected Coroutine<Optional<T>> runCancelled() {
            return result(Optional.empty());
        }

        @Override
        protected void discardByDefault(@Nullable Object value) {
            if (value instanceof Optional<?> item && item.isPresent()) {
                Tasks.discard(source, item.get());
            }
        }
    }
}
