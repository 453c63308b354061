package dev.fermata.internal.loop;

import static java.util.Objects.requireNonNull;

import dev.fermata.internal.context.ClassLoaderCarrier;
import dev.fermata.internal.context.Locals;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.TaskTree;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where and as whom a task runs that is started from outside its loop.
 *
 * @param family the await whose child it is, if any
 */
public record Placement(
        LoopCore core,
        TaskTree tree,
        @Nullable Locals locals,
        @Nullable BodyFamily family) {
    /** On the given loop, for the calling task or thread. */
    public static Placement on(LoopCore core) {
        ClassLoaderCarrier.useIfNeeded();
        Scheduler running = Scheduler.running();
        Fiber caller = ownCodeOf(running == null ? null : running.currentFiber());
        boolean isAtHome = caller != null && running == core.scheduler;
        return new Placement(
                core, isAtHome ? Fibers.treeOf(requireNonNull(caller)) : new TaskTree(), Locals.capture(), null);
    }

    /** For a call of an adapted method or a subscription to its value. See {@link dev.fermata.adapter.Origin}. */
    public static Placement of(@Nullable BodyFamily given, boolean bringsContext, Supplier<LoopCore> lastResort) {
        Scheduler running = Scheduler.running();
        Fiber current = running == null ? null : running.currentFiber();
        Fiber caller = ownCodeOf(current);
        BodyFamily parent =
                given == null && caller != null && !bringsContext ? BodyFamily.subscribingIn(caller) : given;
        BodyFamily family = parent != null && parent.isOpen() ? parent : null;
        LoopCore core = family != null ? family.core : LoopPicker.ofCaller(running);
        if (core == null) {
            ClassLoaderCarrier.useIfNeeded();
            core = lastResort.get();
        }
        Locals locals;
        TaskTree tree = null;
        if (parent != null) {
            locals = parent.locals;
        } else if (caller != null && (bringsContext || ForeignListeners.isUnderWayIn(caller))) {
            locals = Locals.blank();
        } else {
            locals = Locals.capture(current);
            tree = caller == null ? null : Fibers.treeOf(caller);
        }
        return new Placement(core, family != null ? family.tree : tree != null ? tree : new TaskTree(), locals, family);
    }

    private static @Nullable Fiber ownCodeOf(@Nullable Fiber running) {
        return running != null && Locals.isInOwnCode(running) ? running : null;
    }

    public Placement with(@Nullable Locals other) {
        return new Placement(core, tree, other, family);
    }
}
