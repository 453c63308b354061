package dev.fermata.internal.driver;

import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Inbox;
import dev.fermata.internal.engine.Scheduler;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The end of a loop: it cancels and awaits the live fibers, stops the generators that were left, then runs what is still
 * queued. Each of those can make more tasks and failures, so this goes on until all is quiet. It never waits; its driver
 * does.
 */
public final class LoopShutdown {
    /** How many generations of new tasks it cancels before it gives up, however fast they come. */
    private static final int MAX_ROUNDS = 10_000;

    /** After this many generations, it gives up once it has also run out of patience or met too many tasks. */
    private static final int MANY_ROUNDS = 10;

    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final int MANY_TASKS = 100_000;

    private final Scheduler scheduler;
    private final Queue<Fiber> awaited = new ArrayDeque<>(0);
    private int rounds;
    private long laterTasks;
    private long manyRoundsAt;
    private boolean done;

    public LoopShutdown(Scheduler scheduler) {
        this.scheduler = scheduler;
        scheduler.inbox().refuse(Inbox.TASK);
        scheduler.readMail();
    }

    public boolean isDone() {
        return done;
    }

    /** Whether the next step can't get further until a fiber has run. */
    boolean isWaiting() {
        return !awaited.isEmpty() && !Completions.isDone(awaited.peek());
    }

    /** Takes one step. If it returns a fiber, no step gets further until the driver has run that one to its end. */
    public @Nullable Fiber step() {
        for (Fiber first = awaited.peek(); first != null; first = awaited.peek()) {
            if (!Completions.isDone(first)) {
                return first;
            }
            awaited.remove();
        }
        if (scheduler.hasLiveFibers()) {
            cancelLiveFibers();
        } else if (scheduler.generators().finishOldest()) {
            awaited.addAll(scheduler.liveFibers());
        } else {
            scheduler.inbox().refuse(Inbox.CALLBACK);
            scheduler.readMail();
            done = !scheduler.runNext() && !scheduler.loose().finishOldest();
        }
        return null;
    }

    private void cancelLiveFibers() {
        // The garbage collector may have had a generator's cleanup start at any time.
        List<Fiber> all = scheduler.liveFibers();
        List<Fiber> live = scheduler.generators().withoutSpared(all);
        if (live.isEmpty()) {
            awaited.add(all.get(0));
        } else if (isEndless(live.size())) {
            scheduler
                    .hooks()
                    .report(
                            "The loop gave up its shutdown after " + rounds
                                    + " rounds, because cleanup keeps starting new" + " tasks, such as " + live.get(0)
                                    + ". Don't restart a task that was cancelled.",
                            null,
                            live.get(0));
            scheduler.abandon();
            done = true;
        } else {
            // A child gets the cancel from its parent, and one that is left by then gets its own in the next round.
            Set<Fiber> ending = new HashSet<>(live);
            List<Fiber> roots = new ArrayList<>(live);
            roots.removeIf(fiber -> ending.contains(Fibers.parent(fiber)));
            awaited.addAll(roots);
            Fibers.cancelForShutdown(roots);
        }
    }

    private boolean isEndless(int tasks) {
        if (++rounds <= MANY_ROUNDS) {
            manyRoundsAt = System.nanoTime();
            return false;
        }
        laterTasks += tasks;
        return rounds > MAX_ROUNDS || laterTasks > MANY_TASKS || System.nanoTime() - manyRoundsAt > PATIENCE_NANOS;
    }
}
