package dev.fermata.internal.engine;

import static java.util.Objects.requireNonNull;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Things that a program may walk away from, each with what to do about that. The action runs once: when nobody can reach
 * the thing, or as the loop ends.
 */
public final class Leftovers {
    private final Map<Key, Consumer<@Nullable Object>> actions = new LinkedHashMap<>();
    private final ReferenceQueue<Object> unreachable = new ReferenceQueue<>();
    private final Set<Fiber> cleaners = new HashSet<>();
    private final Scheduler scheduler;

    public Leftovers(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    /** The action must not hold the subject. It is passed that, or null if it is gone. */
    public void watch(Object subject, Consumer<@Nullable Object> action) {
        sweep();
        actions.put(new Key(subject, unreachable), action);
    }

    int size() {
        return actions.size();
    }

    boolean isEmpty() {
        return actions.isEmpty();
    }

    /** Does nothing if it isn't watched. */
    public void forget(Object subject) {
        if (!actions.isEmpty()) {
            actions.remove(new Key(subject, null));
        }
    }

    /** Notes a fiber that an action has started, which the loop's end must wait for and not cancel. */
    public void spare(Fiber cleaner) {
        cleaners.add(cleaner);
        Completions.listen(cleaner, new Waiter() {
            @Override
            protected void woken() {
                cleaners.remove(cleaner);
            }
        });
    }

    /** Leaves the spared fibers and their descendants out of a list that is oldest first. */
    public List<Fiber> withoutSpared(List<Fiber> fibers) {
        if (cleaners.isEmpty()) {
            return fibers;
        }
        Set<Fiber> spared = new HashSet<>(cleaners);
        List<Fiber> others = new ArrayList<>();
        for (Fiber fiber : fibers) {
            if (spared.contains(Fibers.parent(fiber))) {
                spared.add(fiber);
            } else if (!spared.contains(fiber)) {
                others.add(fiber);
            }
        }
        return others;
    }

    /** Queues the actions of the subjects that are gone. */
    void sweep() {
        if (actions.isEmpty() || scheduler.environment.isSimulated()) {
            return;
        }
        for (Reference<?> gone = unreachable.poll(); gone != null; gone = unreachable.poll()) {
            Consumer<@Nullable Object> action = actions.remove(gone);
            if (action != null) {
                scheduler.callSoon(() -> action.accept(null), null);
            }
        }
    }

    /** Runs the action of the oldest subject, or returns false if there is none. */
    public boolean finishOldest() {
        if (actions.isEmpty()) {
            return false;
        }
        Key oldest = actions.keySet().iterator().next();
        requireNonNull(actions.remove(oldest)).accept(oldest.get());
        return true;
    }

    private static final class Key extends WeakReference<Object> {
        private final int hash;

        Key(Object subject, @Nullable ReferenceQueue<Object> queue) {
            super(subject, queue);
            hash = System.identityHashCode(subject);
        }

        @Override
        public boolean equals(@Nullable Object other) {
            Object subject = get();
            return this == other || (subject != null && other instanceof Key key && key.refersTo(subject));
        }

        @Override
        public int hashCode() {
            return hash;
        }
    }
}
