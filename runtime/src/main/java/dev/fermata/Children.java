package dev.fermata;

import dev.fermata.engine.Completion;
import dev.fermata.engine.Completions;
import dev.fermata.engine.Scheduler;
import dev.fermata.engine.Waiter;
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
final class Children extends Waiter {
    private final List<Completion> all;
    private final boolean failFast;

    /** Those that failed other than by a cancellation, in the order that they did. */
    private final List<Completion> failed = new ArrayList<>();

    private @Nullable Throwable firstFailure;
    private int running;
    private boolean cancelledFromOutside;

    /** Whether the waiter has gone on. It does so before all have ended only to break a ring of awaits. */
    private boolean left;

    /**
     * Starts to watch the children.
     *
     * @param failFast whether the first failure cancels the rest and is thrown
     * @param cancelled whether the waiter was cancelled before it began to wait
     */
    Children(List<Completion> all, boolean failFast, boolean cancelled) {
        this.all = all;
        this.failFast = failFast;
        cancelledFromOutside = cancelled;
        running = all.size();
        for (Completion child : all) {
            Completions.listen(child, new Waiter() {
                @Override
                protected void woken() {
                    childEnded(child);
                }
            });
        }
        if (cancelled) {
            cancelAll();
        }
    }

    boolean anyRunning() {
        return running > 0;
    }

    private void childEnded(Completion child) {
        if (left) {
            return;
        }
        Completions.markDelivered(child);
        Throwable failure = Completions.failure(child);
        if (failure != null && !Completions.isCancelled(child)) {
            failed.add(child);
        }
        if (--running == 0) {
            wake();
        }
        if (failure != null && failFast && firstFailure == null && !cancelledFromOutside) {
            firstFailure = failure;
            cancelAll();
        }
    }

    private void cancelAll() {
        for (Completion child : all) {
            Completions.cancel(child);
        }
    }

    @Override
    protected boolean abort() {
        cancelledFromOutside = true;
        return false;
    }

    @Override
    protected List<Completion> dependencies() {
        return all;
    }

    /** Once all have ended, throws what the waiter is due, if anything. */
    void throwIfFailed(Scheduler scheduler) throws Throwable {
        if (cancelledFromOutside) {
            throw reportingFailures(scheduler.newCancellation());
        }
        Throwable thrown = firstFailure;
        if (thrown instanceof CancelledError) {
            throw reportingFailures(thrown);
        }
        if (thrown != null) {
            Set<Throwable> seen = identitySet();
            seen.add(thrown);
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

    /** Hands every failure to the exception handler, and returns the cancellation that is thrown in their place. */
    Throwable reportingFailures(Throwable cancellation) {
        left = true;
        if (!failed.isEmpty()) {
            Set<Throwable> seen = identitySet();
            for (Completion child : failed) {
                if (seen.add(Completions.failure(child))) {
                    Completions.report(child, "A child of a gather that ended cancelled has failed");
                }
            }
        }
        return cancellation;
    }

    private static Set<Throwable> identitySet() {
        return Collections.newSetFromMap(new IdentityHashMap<>());
    }
}
