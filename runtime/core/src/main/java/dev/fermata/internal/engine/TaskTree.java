package dev.fermata.internal.engine;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The tasks that work for one request: a root and all that descend from it on its loop. A host's call runs the tasks of one
 * tree and no others. A cancel from another thread is left here, where each of them looks before it goes on.
 */
public final class TaskTree {
    /** How many tasks of the JVM have been cancelled from outside and have yet to end. While none has, no await need look. */
    private static final AtomicInteger CANCELLED = new AtomicInteger();

    /** Cancels that have yet to be delivered. It is changed under the lock. */
    private volatile @Nullable List<Runnable> cancels;

    /** Whether a cancel has come from outside the loop's tasks. Only the loop uses it. */
    boolean isCancelledFromOutside;

    public TaskTree() {}

    /** Adds to the number of tasks that have been cancelled from outside and have yet to end. */
    public static void countCancelled(int change) {
        CANCELLED.addAndGet(change);
    }

    /** If not, {@link Fibers#isCancelDue} is false for every task. */
    public static boolean isAnyCancelled() {
        return CANCELLED.get() != 0;
    }

    /** Has the loop run the cancel before the next step of any task of this tree. Safe from any thread. */
    public void post(Runnable cancel, Scheduler scheduler) {
        synchronized (this) {
            List<Runnable> pending = cancels == null ? new ArrayList<>(1) : cancels;
            pending.add(cancel);
            cancels = pending;
        }
        scheduler.inbox.post(Inbox.NEWS, this::deliverCancels);
    }

    /** From now on, a task with a pending cancel starts nothing outside the loop. See {@link Fibers#isCancelDue}. */
    public void noteCancel() {
        isCancelledFromOutside = true;
    }

    void deliverCancels() {
        if (cancels != null) {
            takeCancels().forEach(Runnable::run);
        }
    }

    private synchronized List<Runnable> takeCancels() {
        List<Runnable> taken = requireNonNull(cancels);
        cancels = null;
        return taken;
    }
}
