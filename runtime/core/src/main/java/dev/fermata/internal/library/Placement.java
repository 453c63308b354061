package dev.fermata.internal.library;

import static java.util.Objects.requireNonNull;

import dev.fermata.Loop;
import dev.fermata.TaskLocal;
import dev.fermata.internal.context.Locals;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.TaskTree;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Where and as whom a task runs that is started from outside its loop.
 *
 * @param family the await whose child it is, if any
 */
public record Placement(
        LoopHost host,
        TaskTree tree,
        @Nullable Locals locals,
        @Nullable Family family) {
    /** On the given loop, for the calling task or thread. */
    public static Placement on(LoopHost host) {
        Fiber caller = callerIn(Scheduler.running());
        boolean isAtHome = caller != null && Scheduler.of(caller) == host.scheduler;
        return new Placement(
                host, isAtHome ? Fibers.treeOf(requireNonNull(caller)) : new TaskTree(), Locals.capture(), null);
    }

    /** See {@link dev.fermata.adapter.Origin}. */
    public static Placement of(
            @Nullable Family given,
            boolean bringsContext,
            @Nullable Supplier<@Nullable Loop> lastResort,
            @Nullable TaskLocal<?> local,
            @Nullable Object value) {
        Scheduler running = Scheduler.running();
        Fiber current = running == null ? null : running.currentFiber();
        Fiber caller = current != null && Locals.isInOwnCode(current) ? current : null;
        Family parent = given == null && caller != null && !bringsContext
                ? LoopHost.of(Scheduler.of(caller)).subscribing
                : given;
        Locals locals;
        TaskTree tree = null;
        if (parent != null) {
            locals = parent.locals;
        } else if (caller != null && bringsContext) {
            locals = Locals.blank();
        } else {
            locals = Locals.capture(current);
            tree = caller == null ? null : Fibers.treeOf(caller);
        }
        Family family = parent != null && parent.isOpen() ? parent : null;
        return new Placement(
                family != null ? family.host : Loops.pick(running, lastResort),
                family != null ? family.tree : tree != null ? tree : new TaskTree(),
                local == null ? locals : Locals.with(locals, local, value),
                family);
    }

    private static @Nullable Fiber callerIn(@Nullable Scheduler running) {
        Fiber fiber = running == null ? null : running.currentFiber();
        return fiber != null && Locals.isInOwnCode(fiber) ? fiber : null;
    }

    /** A child keeps the wrapper of its parent, since its own may have been made in a stranger's callback. */
    public Placement wrappedBy(Executor wrapper) {
        return family != null && Locals.isWrapped(locals)
                ? this
                : new Placement(host, tree, Locals.wrapped(locals, wrapper), family);
    }
}
