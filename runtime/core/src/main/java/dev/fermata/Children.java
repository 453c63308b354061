package dev.fermata;

import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Relay;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Waiter;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The wait for several tasks or promises. It ends only when all of them have, whatever is cancelled, and it answers for
 * their failures: each is thrown, suppressed on the one that is thrown, listed or reported.
 */
abstract class Children extends Relay {
    List<Completion> all;

    /** Those that failed other than by a cancellation, in the order that they did. */
    private final List<Completion> failed = new ArrayList<>();

    private @Nullable Throwable toThrow;
    private int running;
    private boolean unwinding;
    private boolean cancelledFromOutside;

    /** Whether the waiter has gone on. It does so before all have ended only to break a ring of awaits. */
    private boolean left;

    Children(List<Completion> all) {
        this.all = all;
    }

    /** Called as each child ends. It may {@link #unwind}. */
    abstract void childEnded(Completion child);

    /** Starts to watch a child that is in the list. */
    final void watch(Completion child) {
        running++;
        Completions.listen(child, new Waiter() {
            @Override
            protected void woken() {
                ended(child);
            }
        });
    }

    private void ended(Completion child) {
        if (left) {
            return;
        }
        Completions.markDelivered(child);
        if (Completions.failure(child) != null && !Completions.isCancelled(child)) {
            failed.add(child);
        }
        if (--running == 0) {
            wake();
        }
        childEnded(child);
    }

    final int running() {
        return running;
    }

    final boolean isUnwinding() {
        return unwinding;
    }

    /** Cancels the children, once, and notes what the waiter is to throw after their cleanup, if anything. */
    final void unwind(@Nullable Throwable failure) {
        if (!unwinding) {
            unwinding = true;
            toThrow = failure;
            cancelAll();
        }
    }

    final void cancelAll() {
        for (Completion child : all) {
            Completions.cancel(child);
        }
    }

    /** Notes a cancel from outside. Whoever calls this passes it on to the children. */
    @Override
    protected final boolean abort() {
        unwinding = true;
        cancelledFromOutside = true;
        return false;
    }

    @Override
    protected final List<Completion> dependencies() {
        return all;
    }

    final boolean includeFailure(Throwable failure) {
        return failed.stream().anyMatch(child -> Completions.failure(child) == failure);
    }

    /** Once all have ended, throws what the waiter is due, if anything. */
    final void throwIfFailed(Scheduler scheduler) throws Throwable {
        Throwable thrown = cancelledFromOutside ? scheduler.newCancellation() : toThrow;
        if (thrown instanceof CancelledError) {
            reportFailures(null);
            throw thrown;
        }
        if (thrown != null) {
            Set<Throwable> seen = identitySet(thrown);
            Collections.addAll(seen, thrown.getSuppressed());
            for (Completion child : failed) {
                Throwable failure = Completions.failure(child);
                if (seen.add(failure)) {
                    thrown.addSuppressed(failure);
                }
            }
            throw thrown;
        }
    }

    /** Hands the exception handler every failure but the one given. */
    final void reportFailures(@Nullable Throwable except) {
        left = true;
        if (!failed.isEmpty()) {
            Set<Throwable> seen = identitySet(except);
            for (Completion child : failed) {
                if (seen.add(Completions.failure(child))) {
                    Completions.report(
                            child, Completions.future(child) + " failed, and its waiter was cancelled or had moved on");
                }
            }
        }
    }

    private static Set<Throwable> identitySet(@Nullable Throwable first) {
        Set<Throwable> set = Collections.newSetFromMap(new IdentityHashMap<>());
        set.add(first);
        return set;
    }
}
