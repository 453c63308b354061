package dev.fermata.internal.library;

import static java.util.Objects.requireNonNull;

import dev.fermata.Loop;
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
            @Nullable Family given, boolean bringsContext, @Nullable Supplier<@Nullable Loop> lastResort) {
        Scheduler running = Scheduler.running();
        Fiber caller = callerIn(running);
        Family parent = given == null && caller != null && !bringsContext
                ? LoopHost.of(Scheduler.of(caller)).subscribing
                : given;
        if (parent != null && parent.isOpen()) {
            return new Placement(parent.host, parent.tree, parent.locals, parent);
        }
        LoopHost host = Loops.pick(running, lastResort);
        if (parent != null) {
            return new Placement(host, new TaskTree(), parent.locals, null);
        } else if (caller == null) {
            return new Placement(
                    host, new TaskTree(), Locals.capture(running == null ? null : running.currentFiber()), null);
        }
        return bringsContext
                ? new Placement(host, new TaskTree(), Locals.blank(), null)
                : new Placement(host, Fibers.treeOf(caller), Locals.capture(caller), null);
    }

    private static @Nullable Fiber callerIn(@Nullable Scheduler running) {
        Fiber fiber = running == null ? null : running.currentFiber();
        return fiber != null && Locals.isInOwnCode(fiber) ? fiber : null;
    }
}
