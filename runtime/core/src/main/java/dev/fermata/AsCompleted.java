package dev.fermata;

import static java.util.Objects.requireNonNull;

import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Owner;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.WaitList;
import dev.fermata.internal.engine.Waiter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The values of awaitables, in the order that they finish. */
final class AsCompleted<T> implements AsyncIterator<T> {
    private final Owner owner = new Owner();
    private final WaitList consumers = new WaitList();

    /** The children that have not been handed out, finished or not. */
    private final Set<Child> remaining = new LinkedHashSet<>();

    private final Queue<Child> finished = new ArrayDeque<>();
    private List<Awaitable<?>> unstarted;

    AsCompleted(Iterable<? extends Awaitable<? extends T>> all) {
        unstarted = Gather.listOf(all);
    }

    @Override
    public Coroutine<Optional<T>> next() {
        return new Next();
    }

    @Override
    public Coroutine<Void> stop() {
        owner.check();
        List<Awaitable<?>> rest = new ArrayList<>(unstarted);
        for (Child child : remaining) {
            rest.add((Awaitable<?>) Completions.future(child.completion));
        }
        unstarted = List.of();
        remaining.clear();
        finished.clear();
        consumers.wakeAll();
        return new Gather<>(rest, Gather.Mode.NOTHING);
    }

    private final class Child extends Waiter {
        final Completion completion;

        Child(Completion completion) {
            this.completion = completion;
        }

        @Override
        protected void woken() {
            if (remaining.contains(this)) {
                Completions.holdFailure(completion);
                finished.add(this);
                consumers.wakeAll();
            }
        }
    }

    private final class Next extends Coroutine<Optional<T>> {
        @Override
        protected @Nullable Object step(Fiber fiber) throws Throwable {
            takeOutcome();
            owner.check();
            for (Completion completion : startChildren(unstarted, Scheduler.of(fiber))) {
                Child child = new Child(completion);
                remaining.add(child);
                Completions.listen(completion, child);
            }
            unstarted = List.of();
            if (remaining.isEmpty()) {
                return Optional.empty();
            }
            Child child = finished.poll();
            if (child == null) {
                suspendOn(consumers.add(new Waiter()));
                return null;
            }
            remaining.remove(child);
            return Optional.of(requireNonNull(
                    Completions.resultNow(child.completion),
                    "asCompleted can't give null as an item. Have each awaitable give a value, such as its input."));
        }
    }
}
