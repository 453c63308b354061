package dev.fermata.internal.engine;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * The base of a task: a chain of frames and the loop that drives it. It resumes the innermost frame and hands outcomes
 * up one caller at a time, so neither the cost of a resume nor the Java stack grows with the depth.
 */
public abstract class Fiber extends Completion {
    static final byte NO_CANCEL = 0;

    /** One that is still held back, or that of a shutdown, which its owner may send it again. */
    static final byte UNCOUNTED_CANCEL = 1;

    static final byte COUNTED_CANCEL = 2;

    final Scheduler scheduler;

    /** The innermost linked frame; null once the fiber has ended. */
    @Nullable
    Frame frame;

    /** Null until it needs one. */
    private @Nullable Details details;

    /** Its place among the live fibers. */
    int liveIndex;

    /** When it was made, in the ticks of {@link Scheduler#coarseTime}. */
    final int born;

    final int number;
    private boolean cancelPending;

    /** What it has had of cancels from outside. */
    byte cancels = NO_CANCEL;

    /** What many tasks never have. Without these, one takes 56 bytes. */
    static final class Details {
        /** The innermost open scope. */
        @Nullable
        CancelScope scope;

        /** How many of the open scopes have cancelled their work. */
        int scopesFired;

        @Nullable
        Cleanups cleanups;

        /** Its context, which the engine only holds. */
        @Nullable
        Object locals;

        @Nullable
        String label;

        @Nullable
        TaskTree tree;

        @Nullable
        TaskStarter starter;

        /** The await for which it is subscribing just now, which the engine only holds. */
        @Nullable
        Object subscribing;
    }

    /** Queues a new fiber. The root must have been claimed. */
    @SuppressWarnings("this-escape") // The scheduler only stores it.
    protected Fiber(Scheduler scheduler, Frame root) {
        this.scheduler = scheduler;
        this.frame = root.asRoot();
        this.born = scheduler.coarseTime();
        Fiber creator = scheduler.currentFiber();
        if (creator != null && (creator.treeIfAny() != null || scheduler.isHosted())) {
            details().tree = creator.tree();
        }
        this.number = scheduler.admit(this);
    }

    protected final String label() {
        String label = details == null ? null : details.label;
        return label != null ? label : "Task-" + Integer.toUnsignedString(number);
    }

    protected final void relabel(String name) {
        details().label = name;
    }

    final Details details() {
        if (details == null) {
            details = new Details();
        }
        return details;
    }

    final @Nullable CancelScope scope() {
        return details == null ? null : details.scope;
    }

    final @Nullable TaskTree treeIfAny() {
        return details == null ? null : details.tree;
    }

    /** A task that needs one and has none is its root. */
    final TaskTree tree() {
        Details own = details();
        if (own.tree == null) {
            own.tree = new TaskTree();
        }
        return own.tree;
    }

    final @Nullable Object subscribing() {
        return details == null ? null : details.subscribing;
    }

    final @Nullable TaskStarter starter() {
        return details == null ? null : details.starter;
    }

    /** Wakes its starter, once. Returns false if it has none. */
    final boolean tellStarter() {
        Waiter starter = starter();
        if (starter != null) {
            details().starter = null;
            starter.wake();
        }
        return starter != null;
    }

    /** One that yields gives way to all others, as does the check for a failure that nobody has awaited. */
    @Override
    final boolean runsWith(TaskTree tree) {
        return treeIfAny() == tree && status != YIELDED && (frame != null || starter() != null);
    }

    final boolean isCancelDue() {
        TaskTree tree = treeIfAny();
        if (tree == null) {
            return false;
        }
        tree.deliverCancels();
        Cleanups cleanups = cleanupsIfAny();
        if (cleanups == null || !tree.isCancelledFromOutside) {
            return cancelPending && tree.isCancelledFromOutside;
        }
        // One that came as a further cancel is the first again if the deadline before it has lapsed with its scope.
        return cancelPending ? !cleanups.holdsBack(CancelScope.OUTSIDE_ALL) : cleanups.due() == CancelScope.OUTSIDE_ALL;
    }

    final @Nullable Cleanups cleanupsIfAny() {
        return details == null ? null : details.cleanups;
    }

    final Cleanups cleanups() {
        Details own = details();
        if (own.cleanups == null) {
            own.cleanups = new Cleanups();
        }
        return own.cleanups;
    }

    final void beginCleanup(boolean isCancelling) {
        Details own = details();
        Cleanups cleanups = cleanups();
        cleanups.begin(
                own.scope == null ? CancelScope.OUTSIDE_ALL : own.scope.level,
                isCancelling && (cancels == COUNTED_CANCEL || own.scopesFired > 0));
        if (cancelPending && cleanups.holdsBack(CancelScope.OUTSIDE_ALL)) {
            cleanups.hold(CancelScope.OUTSIDE_ALL, scheduler);
            cancelPending = false;
        }
    }

    final @Nullable Object locals() {
        return details == null ? null : details.locals;
    }

    @Override
    final Scheduler owner() {
        return scheduler;
    }

    @Override
    final Object future() {
        return this;
    }

    @Override
    final void run() {
        Frame current = frame;
        if (current == null) {
            if (!tellStarter()) {
                reportIfUnawaited();
            }
            if (details != null) {
                details.locals = null;
            }
            return;
        }
        TaskTree tree = treeIfAny();
        if (tree != null) {
            tree.deliverCancels();
        }
        if (cancelPending) {
            boolean started = status != NEW;
            status = RUNNING;
            current = started ? deliverCancel(current) : cancelUnstarted(current);
        } else {
            boolean isNew = status == NEW;
            status = RUNNING;
            if (current.slot instanceof Waiter waiter) {
                deliver(waiter, current);
            } else if (isNew && tree != null && current.isPlaceholder()) {
                current = makeRoot(current);
            }
        }
        while (current != null) {
            current = advance(current);
        }
    }

    /** Returns null if that has failed, which ends the fiber. */
    private @Nullable Frame makeRoot(Frame placeholder) {
        try {
            Frame root = requireNonNull(requireNonNull(starter()).makeRoot(), "Can't await null");
            root.claim(1);
            frame = root.asRoot();
            return frame;
        } catch (Throwable failure) {
            return leave(placeholder, failure, true);
        }
    }

    private void deliver(Waiter waiter, Frame current) {
        try {
            waiter.deliverTo(current);
        } catch (Throwable failure) {
            current.receive(failure, true);
            scheduler.hooks.trace(failure, this, SchedulerHooks.Origin.RESUME);
        }
    }

    private Frame deliverCancel(Frame current) {
        cancelPending = false;
        scheduler.timers.remove(this);
        if (current.slot instanceof Waiter waiter) {
            waiter.cancelled();
        }
        current.receive(scheduler.hooks.newCancellation(this), true);
        return current;
    }

    /** Returns the frame that must run all the same, or null if the cancel has ended the fiber. */
    private @Nullable Frame cancelUnstarted(Frame root) {
        Frame cleanup = root.cleanupIfNeverStarted();
        if (cleanup == null) {
            return leave(root, scheduler.hooks.newCancellation(this), true);
        }
        cleanup.depth = root.depth;
        frame = cleanup;
        return cleanup;
    }

    /** If the engine ran out of heap or stack on the fiber's behalf, the fiber gets that error in its next turn. */
    @Override
    final boolean takeFailure(Throwable exhausted) {
        Frame current = frame;
        if (current == null || status != RUNNING) {
            return false;
        }
        status = YIELDED;
        if (current.state == 0) {
            leave(current, exhausted, true);
        } else {
            current.receive(exhausted, true);
        }
        return true;
    }

    /** Runs one step, and returns the frame to run next, or null if the fiber has parked or ended. */
    private @Nullable Frame advance(Frame current) {
        Object value;
        try {
            value = current.step(this);
        } catch (Throwable failure) {
            if (!scheduler.hooks.isCancellation(failure)) {
                // Its variables go first, since they may be what has filled the heap.
                current.ended();
                scheduler.hooks.trace(failure, this, SchedulerHooks.Origin.ENDED_FRAME);
            }
            return leave(current, failure, true);
        }
        if (current.state == 0) {
            return leave(current, value, false);
        }
        if (current.slot instanceof Frame) {
            return descend(current);
        }
        park(current);
        return null;
    }

    private @Nullable Frame leave(Frame ended, @Nullable Object result, boolean isFailure) {
        Frame caller = ended.caller;
        if (ended.slot != null) {
            ended.slot = null;
        }
        ended.ended();
        frame = caller;
        if (caller == null) {
            finish(result, isFailure);
        } else {
            ended.caller = null;
            caller.receive(result, isFailure);
        }
        return caller;
    }

    /** Links the frames that have just suspended, then starts or parks on what the innermost one awaits. */
    private @Nullable Frame descend(Frame suspended) {
        Frame current = suspended;
        while (current.slot instanceof Frame callee) {
            current.slot = null;
            long nanos = callee.sleepNanos();
            if (nanos > 0) {
                scheduler.setTimer(this, nanos);
                status = PARKED;
                applyPendingCancel();
                return null;
            }
            callee.caller = current;
            frame = callee;
            if (callee.state == 0) {
                return callee;
            }
            current = callee;
        }
        park(current);
        return null;
    }

    /** A frame that has suspended on nothing only yields. */
    private void park(Frame innermost) {
        Object awaited = innermost.slot;
        if (awaited == null) {
            status = YIELDED;
        } else {
            ((Waiter) awaited).fiber = this;
            status = PARKED;
        }
        applyPendingCancel();
    }

    /** A cancel that came while the fiber was running, or has been held back, takes effect at its suspension. */
    private void applyPendingCancel() {
        if (cancelPending) {
            cancelPending = false;
            scheduler.canceller.cancel(this);
        } else if (cleanupsIfAny() != null && cleanups().due() != Cleanups.NONE) {
            scheduler.canceller.cancelScope(this, cleanups().due());
        }
    }

    private void finish(@Nullable Object result, boolean isFailure) {
        scheduler.live.remove(this);
        if (scope() != null) {
            cancels = COUNTED_CANCEL;
            closeForgottenScopes();
        }
        if (!isFailure) {
            settle(SUCCEEDED, result);
        } else if (scheduler.hooks.isCancellation((Throwable) requireNonNull(result))) {
            settle(CANCELLED, result);
            scheduler.hooks.reportSuppressed((Throwable) result, this);
        } else {
            settle(FAILED, result);
        }
        if (status == FAILED || starter() != null || hasStrayCancel()) {
            // Behind its waiters and all else that is ready, it runs once more to see to its outcome.
            scheduler.enqueue(this);
        }
    }

    @Override
    final boolean hasStrayCancel() {
        return status == CANCELLED && cancels == NO_CANCEL && scheduler.inbox.accepts(Inbox.TASK);
    }

    private void closeForgottenScopes() {
        for (CancelScope scope = scope(); scope != null; scope = scope()) {
            scope.closeForgotten();
        }
        scheduler.hooks.report(
                this + " ended with a Timeout or TaskGroup still open. Use try-with-resources.", null, this);
    }

    @Override
    final boolean hasYielded() {
        return status == YIELDED;
    }

    final void makeReady() {
        scheduler.enqueue(this);
        status = READY;
    }

    @Override
    final void timerFired() {
        if (status == PARKED) {
            makeReady();
        }
    }

    @Override
    final @Nullable CancelRelay acceptCancel() {
        return interrupt(CancelScope.OUTSIDE_ALL);
    }

    /**
     * Takes a cancel from the scope at the given level, and returns the wait that it must be passed on through, if any.
     */
    final @Nullable CancelRelay interrupt(int level) {
        if (level == CancelScope.OUTSIDE_ALL && cancels == NO_CANCEL) {
            cancels = UNCOUNTED_CANCEL;
        }
        if (mustHoldBack(level)) {
            cleanups().hold(level, scheduler);
            return null;
        }
        if (status != RUNNING) {
            noteStrike(level);
        }
        if (status != PARKED) {
            cancelPending = true;
            if (status == NEW && next == null) {
                // The stack overflowed as it was admitted.
                scheduler.enqueue(this);
            }
        } else if (requireNonNull(frame).slot instanceof Waiter waiter) {
            if (!waiter.abort()) {
                if (waiter instanceof Join join) {
                    join.noteRelayed(this, level);
                }
                return waiter instanceof CancelRelay relay ? relay : null;
            }
            abandon(waiter);
        } else {
            // Its timer goes when it runs, so a stack overflow here changes nothing.
            makeReady();
            cancelPending = true;
        }
        return null;
    }

    private boolean mustHoldBack(int level) {
        Cleanups cleanups = cleanupsIfAny();
        return !cancelPending
                && ((cleanups != null && cleanups.holdsBack(level))
                        || (status == READY
                                && requireNonNull(frame).slot instanceof Waiter woken
                                && woken.hasPassed()));
    }

    final void noteStrike(int level) {
        if (level == CancelScope.OUTSIDE_ALL) {
            cancels = COUNTED_CANCEL;
        }
        if (details != null && details.scope != null) {
            details.scope.noteCancelFrom(level);
        }
        if (details != null && details.cleanups != null) {
            details.cleanups.struck(level);
        }
    }

    /** Ends the wait that it is parked on with a cancellation. */
    final void abandon(Waiter waiter) {
        cancelPending = true;
        waiter.release();
    }
}
