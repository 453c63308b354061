package dev.fermata.trees;

import static dev.fermata.Asyncio.currentTask;

import dev.fermata.Task;
import java.util.ArrayList;
import java.util.List;

/** Counts the steps of a run, and disturbs one of them. */
final class Disturber {
    enum Disturbance {
        FAILURE,
        CANCEL_ROOT,
        /** Three turns apart, so the second meets the cleanup. */
        CANCEL_ROOT_TWICE,
        /** The task that made the step before. */
        CANCEL_NEIGHBOUR
    }

    private final Ledger ledger;
    private final World world;
    private final Disturbance disturbance;
    private final int disturbedStep;
    private final List<Task<?>> steppers = new ArrayList<>();
    private Task<?> root;
    private Task<?> neighbour;
    private boolean rootWasCancelled;

    Disturber(Ledger ledger, World world, Disturbance disturbance, int disturbedStep) {
        this.ledger = ledger;
        this.world = world;
        this.disturbance = disturbance;
        this.disturbedStep = disturbedStep;
    }

    void aimAt(Task<?> root) {
        this.root = root;
        neighbour = root;
        ledger.checkAtEnd(() -> root.isCancelled() || !rootWasCancelled, "a cancel from outside was lost");
    }

    /** How many cancels it sends at most. */
    int cancels() {
        return switch (disturbance) {
            case FAILURE -> 0;
            case CANCEL_ROOT, CANCEL_NEIGHBOUR -> 1;
            case CANCEL_ROOT_TWICE -> 2;
        };
    }

    int steps() {
        return steppers.size();
    }

    /** Who made each step, as the number of that task's first step. */
    List<Integer> trace() {
        return steppers.stream().map(steppers::indexOf).toList();
    }

    /** A step of the plan's own code, which may throw. */
    void step() {
        Task<?> before = neighbour;
        neighbour = currentTask();
        if (isDisturbed(neighbour)) {
            if (disturbance == Disturbance.FAILURE) {
                throw ledger.raise();
            }
            cancel(before, neighbour.equals(root));
        }
    }

    /** A step of a callback. One just after a resume lets a cancel overtake the value. */
    void stepOutside() {
        if (isDisturbed(null) && disturbance != Disturbance.FAILURE) {
            cancel(neighbour, false);
        }
    }

    private boolean isDisturbed(Task<?> stepper) {
        steppers.add(stepper);
        return steps() - 1 == disturbedStep;
    }

    private void cancel(Task<?> before, boolean inRoot) {
        if (disturbance == Disturbance.CANCEL_NEIGHBOUR) {
            cancelNow(before);
            return;
        }
        if (inRoot) {
            // A task that cancels itself may keep its result.
            world.afterTurns(0, this::cancelRoot);
        } else {
            cancelRoot();
        }
        if (disturbance == Disturbance.CANCEL_ROOT_TWICE) {
            world.afterTurns(3, this::cancelRoot);
        }
    }

    private void cancelRoot() {
        rootWasCancelled |= cancelNow(root);
    }

    private boolean cancelNow(Task<?> task) {
        int before = steps();
        boolean accepted = task.cancel();
        ledger.check(steps() == before, "a task ran inside cancel()");
        return accepted;
    }
}
