package dev.fermata.internal.loop;

import dev.fermata.internal.context.Carriers;
import dev.fermata.internal.context.Locals;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Inbox;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.inspect.TaskDump;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ends the tasks of something that is shutting down, on loops that go on. Each is cancelled once, and gets the loop's grace. */
public final class TaskShutdown {
    private final Scheduler scheduler;
    private final Predicate<Fiber> isOwned;
    private final CompletableFuture<@Nullable Void> over = new CompletableFuture<>();

    private TaskShutdown(Scheduler scheduler, Predicate<Fiber> isOwned) {
        this.scheduler = scheduler;
        this.isOwned = isOwned;
    }

    /** All tasks of the loops that Fermata has picked for frameworks. */
    public static CompletableFuture<@Nullable Void> ofFrameworks() {
        return onEach(LoopCore.live().stream().filter(loop -> LoopCore.of(loop).servesFrameworks), task -> true);
    }

    /** The tasks of any loop whose state of that carrier passes the test. */
    public static <S> CompletableFuture<@Nullable Void> carrying(Class<?> carrier, Predicate<S> test) {
        int index = Carriers.indexOf(carrier);
        return onEach(LoopCore.live().stream(), task -> {
            Object state = Locals.carriedState(task, index);
            return state != null && test.test(Unchecked.<S>cast(state));
        });
    }

    @SuppressWarnings("NullAway") // Null is the only Void.
    private static CompletableFuture<@Nullable Void> onEach(Stream<Scheduler> loops, Predicate<Fiber> isOwned) {
        return CompletableFuture.allOf(
                loops.map(loop -> new TaskShutdown(loop, isOwned).start()).toArray(CompletableFuture<?>[]::new));
    }

    /** The time limit is kept off the loop, which may be stuck or not be running at all. */
    private CompletableFuture<@Nullable Void> start() {
        if (!scheduler.inbox().post(Inbox.NEWS, this::cancelTheRest)) {
            over.complete(null);
        }
        return over.orTimeout(scheduler.graceNanos(), TimeUnit.NANOSECONDS).exceptionally(timeUp -> {
            scheduler
                    .hooks()
                    .report("The time for cleanup has run out. Still at work:\n" + TaskDump.of(scheduler), null, null);
            return null;
        });
    }

    /** A child gets the cancel from its parent, and one that is left by then gets its own in the next round. */
    private void cancelTheRest() {
        List<Fiber> roots = new ArrayList<>();
        for (Fiber task : scheduler.liveFibers()) {
            Fiber parent = Fibers.parent(task);
            if (isOwned.test(task) && (parent == null || !isOwned.test(parent))) {
                roots.add(task);
            }
        }
        if (roots.isEmpty() || over.isDone()) {
            // Behind the signals of those that have just ended.
            scheduler.callSoon(() -> over.complete(null), null);
            return;
        }
        int[] left = {roots.size()};
        for (Fiber root : roots) {
            Completions.whenDone(root, () -> {
                if (--left[0] == 0) {
                    cancelTheRest();
                }
            });
        }
        List<Fiber> uncancelled = new ArrayList<>();
        for (Fiber root : roots) {
            if (Fibers.starter(root) instanceof RemoteTask<?> remote) {
                if (remote.isCancelled()) {
                    continue;
                }
                // Its connection may close next, and that cancel must not cut the cleanup.
                remote.leaveCancelToShutdown();
            }
            uncancelled.add(root);
        }
        Fibers.cancelForShutdown(uncancelled);
    }
}
