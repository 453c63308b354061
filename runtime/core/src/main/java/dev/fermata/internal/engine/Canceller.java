package dev.fermata.internal.engine;

import java.util.ArrayDeque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Passes cancels on from waiters to what they wait for, depth first and without recursion. Between two jobs a cancel
 * passes through each wait only once, so cancelling every task of a long chain takes linear time.
 */
final class Canceller {
    private final Scheduler scheduler;

    /** Completions yet to be cancelled, above the waiter that each came from. */
    private final ArrayDeque<Object> path = new ArrayDeque<>();

    /** Cancels that listeners asked for while another was under way. */
    private final ArrayDeque<Completion> postponed = new ArrayDeque<>();

    private boolean busy;

    Canceller(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    void cancel(Completion target) {
        if (busy) {
            postponed.add(target);
            return;
        }
        busy = true;
        try {
            passOn(target.acceptCancel());
        } finally {
            busy = false;
        }
    }

    /** Cancels what runs inside the fiber's scope at the given level. */
    void cancelScope(Fiber fiber, int level) {
        busy = true;
        try {
            passOn(fiber.interrupt(level));
        } finally {
            busy = false;
        }
    }

    private void passOn(@Nullable CancelRelay first) {
        enter(first);
        while (!path.isEmpty() || !postponed.isEmpty()) {
            Object next = path.isEmpty() ? postponed.remove() : path.pop();
            if (next instanceof CancelRelay left) {
                left.onCancelPath = false;
            } else if (next instanceof Completion target && !target.hasEnded()) {
                enter(target.acceptCancel());
            }
        }
    }

    private void enter(@Nullable CancelRelay waiter) {
        if (waiter == null) {
            return;
        }
        if (waiter.onCancelPath && waiter.fiber != null) {
            // The tasks await each other in a ring, so none would ever end unless one stops waiting.
            waiter.fiber.abandon(waiter);
        } else if (waiter.cancelledAt != (int) scheduler.jobsRun) {
            waiter.cancelledAt = (int) scheduler.jobsRun;
            waiter.onCancelPath = true;
            path.push(waiter);
            List<Completion> dependencies = waiter.dependencies();
            for (int i = dependencies.size() - 1; i >= 0; i--) {
                path.push(dependencies.get(i));
            }
        }
    }
}
