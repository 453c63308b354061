package dev.fermata.internal.library;

import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The wait for a framework's value, behind which async bodies may be at work. A cancel stops the operation on the spot, so
 * that it reaches those bodies before they take another step. The wait ends only after the cleanup of those that were
 * cancelled, by that or by an operator.
 */
final class FamilyCallback<T extends @Nullable Object> extends Callback<T> {
    final Family family;

    /** False if the family goes on after this wait. */
    private final boolean closesFamily;

    private boolean isCancelled;

    FamilyCallback(
            Fiber awaiter,
            Family family,
            boolean closesFamily,
            String description,
            @Nullable Consumer<? super T> release) {
        super(awaiter, description, release);
        this.family = family;
        this.closesFamily = closesFamily;
    }

    /** A framework's own state doesn't survive an overflow either, and the check costs more than the rest of the wait. */
    @Override
    void checkStack() {}

    @Override
    boolean isOver() {
        return super.isOver() && family.isCleanOrElse(this);
    }

    @Override
    public void run() {
        if (isOver()) {
            wake();
        }
    }

    @Override
    protected boolean abort() {
        isCancelled = true;
        family.relayCancel(refuse());
        return isOver();
    }

    @Override
    protected List<Completion> dependencies() {
        return family.tasksToCancel();
    }

    @Override
    protected @Nullable Object outcome() {
        if (isCancelled) {
            cancelled();
            throw Failures.cancellation();
        }
        close();
        return super.outcome();
    }

    @Override
    protected void cancelled() {
        close();
        super.cancelled();
    }

    private void close() {
        if (closesFamily) {
            family.close();
        }
    }

    @Override
    public @Nullable Completion awaited() {
        return family.firstChild();
    }

    @Override
    public String describe() {
        Completion child = awaited();
        return child == null ? super.describe() : Completions.future(child) + " behind " + super.describe();
    }
}
