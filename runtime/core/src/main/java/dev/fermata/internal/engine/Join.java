package dev.fermata.internal.engine;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The wait for a task or promise. A cancel goes on to it, and the waiter gets whatever it ends with. */
final class Join extends CancelRelay {
    final Completion target;

    /** The waiter, once a cancel of it has gone on to the target. */
    private @Nullable Fiber cancelled;

    private int cancelLevel = Cleanups.NONE;

    Join(Completion target) {
        this.target = target;
        target.addWaiter(this);
    }

    @Override
    protected boolean abort() {
        // The target may have ended, and an earlier waiter of it be cancelling this one.
        return target.hasEnded();
    }

    @Override
    protected List<Completion> dependencies() {
        return List.of(target);
    }

    @Override
    public Completion awaited() {
        return target;
    }

    @Override
    public String describe() {
        return target.future().toString();
    }

    void noteRelayed(Fiber waiter, int level) {
        cancelled = waiter;
        cancelLevel = Math.min(cancelLevel, level);
    }

    @Override
    void deliverTo(Frame frame) {
        if (cancelled != null
                && target instanceof Fiber task
                && task.cleanupsIfAny() != null
                && task.cleanups().due() != Cleanups.NONE) {
            // The task ended with the cleanup that held the cancel back, so that has yet to strike anybody.
            cancelled.cleanups().hold(cancelLevel, cancelled.scheduler);
        }
        target.markDelivered();
        frame.receive(target.outcome, target.status != Completion.SUCCEEDED);
    }
}
