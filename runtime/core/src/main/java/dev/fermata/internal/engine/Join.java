package dev.fermata.internal.engine;

import java.util.List;

/** The wait for a task or promise. A cancel goes on to it, and the waiter gets whatever it ends with. */
final class Join extends Relay {
    final Completion target;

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

    @Override
    void deliverTo(Frame frame) {
        target.markDelivered();
        frame.receive(target.outcome, target.status != Completion.SUCCEEDED);
    }
}
