package dev.fermata.internal.loop;

import static java.util.Objects.requireNonNull;

import dev.fermata.TaskLocal;
import dev.fermata.internal.context.Locals;
import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Inbox;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.TaskTree;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.engine.WaitList;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The bodies that work for one await or {@code iterate}, behind a framework's operators. It never cancels them first: the
 * cancel goes through the operators, which may keep it back. It waits for the cleanup of those that a cancel has reached.
 */
public final class BodyFamily {
    final LoopCore core;
    final TaskTree tree;
    final @Nullable Locals locals;

    /** Null once the await is over. Another thread may see that late, which only keeps a late body on this loop. */
    private @Nullable Fiber awaiter;

    /** The children that have started and not ended. */
    private @Nullable WaitList running;

    /** The remote tasks that have been cancelled and have yet to end, and holds. It is changed under the lock, and null while empty. */
    private volatile @Nullable Set<Object> cleaning;

    /** What to run on the loop once there are none of those. The lock guards it. */
    private @Nullable Runnable whenClean;

    /** Whether a cancel of the awaiter is passing through, which goes on to {@link #tasksToCancel} by itself. */
    private boolean isRelaying;

    private long lastRelayed = -1;

    public BodyFamily(Fiber awaiter, @Nullable Locals locals) {
        this.awaiter = awaiter;
        core = LoopCore.of(Scheduler.of(awaiter));
        tree = Fibers.treeOf(awaiter);
        this.locals = locals;
    }

    /** The value that the awaiter had as it subscribed. */
    public <T> @Nullable T get(TaskLocal<T> local) {
        return Unchecked.<@Nullable T>cast(Locals.valueIn(locals, local));
    }

    /** Keeps the await from ending until the result is run, or else, unless it is firm, until a further cancel. */
    public Runnable hold(boolean isFirm) {
        Hold hold = new Hold(isFirm);
        expect(hold);
        return hold;
    }

    private final class Hold implements Runnable {
        final boolean isFirm;

        Hold(boolean isFirm) {
            this.isFirm = isFirm;
        }

        @Override
        public void run() {
            cleanedUp(this);
        }
    }

    boolean isOpen() {
        return awaiter != null;
    }

    @Nullable
    Fiber awaiter() {
        Fiber fiber = awaiter;
        return fiber == null || Completions.isDone(fiber) ? null : fiber;
    }

    /** Each item of a stream may be awaited by another task. */
    public void awaitedBy(Fiber fiber) {
        if (awaiter != null && awaiter != fiber) {
            awaiter = fiber;
        }
    }

    public void close() {
        awaiter = null;
    }

    /** Runs code that subscribes. What that starts on the spot is a child, even if no context carries this there. */
    public void subscribe(Runnable code) {
        Fiber subscriber = requireNonNull(awaiter);
        Object outer = Fibers.setSubscribing(subscriber, this);
        try {
            code.run();
        } finally {
            Fibers.setSubscribing(subscriber, outer);
        }
    }

    /** That of the await or {@code iterate} for which the running task is subscribing just now, if any. */
    static @Nullable BodyFamily subscribingIn(Fiber running) {
        Object subscriber = Fibers.subscribing(running);
        return subscriber instanceof BodyFamilyWaiter await ? await.family() : (BodyFamily) subscriber;
    }

    void add(RemoteTask<?> child) {
        if (running == null) {
            running = new WaitList();
        }
        running.add(child);
    }

    /** The task of the oldest child that has not ended. */
    public @Nullable Completion firstChild() {
        return running != null && running.first() instanceof RemoteTask<?> child ? child.task() : null;
    }

    /** Cancels the subscription in the awaiter's context, and takes in each task that this cancels on the spot. */
    public void unsubscribe(Runnable cancel) {
        BodyFamily outer = core.cancelling;
        core.cancelling = this;
        try {
            core.scheduler.runGuarded(() -> Locals.runIn(locals, cancel), "Cancelling a subscription");
        } finally {
            core.cancelling = outer;
        }
    }

    /** Passes on a cancel of the awaiter. The subscription, if it is given, has yet to be cancelled. */
    public void relayCancel(@Nullable Runnable cancel) {
        if (lastRelayed != core.scheduler.jobsRun()) {
            boolean isRepeated = lastRelayed >= 0;
            lastRelayed = core.scheduler.jobsRun();
            for (Object work : cleaning()) {
                if (work instanceof RemoteTask<?> child && child.core() != core) {
                    child.cancelAgain();
                } else if (work instanceof Hold hold && isRepeated && !hold.isFirm) {
                    hold.run();
                }
            }
        }
        if (cancel != null) {
            isRelaying = true;
            unsubscribe(cancel);
            isRelaying = false;
        }
    }

    boolean isRelaying() {
        return isRelaying;
    }

    public List<Completion> tasksToCancel() {
        List<Completion> tasks = new ArrayList<>();
        for (Object work : cleaning()) {
            if (work instanceof RemoteTask<?> child && child.core() == core && child.task() != null) {
                tasks.add(child.takeCancel());
            }
        }
        return tasks;
    }

    private List<Object> cleaning() {
        if (cleaning == null) {
            return List.of();
        }
        synchronized (this) {
            return cleaning == null ? List.of() : List.copyOf(cleaning);
        }
    }

    /** Notes a task that has been cancelled, from any thread. */
    synchronized void expect(Object child) {
        Set<Object> expected = cleaning == null ? new LinkedHashSet<>() : cleaning;
        expected.add(child);
        cleaning = expected;
    }

    /** Notes the end of such a task, from any thread. */
    void cleanedUp(Object child) {
        Runnable waiting;
        synchronized (this) {
            Set<Object> expected = cleaning;
            if (expected == null || !expected.remove(child) || !expected.isEmpty()) {
                return;
            }
            cleaning = null;
            waiting = whenClean;
            whenClean = null;
        }
        if (waiting != null && !core.scheduler.runIfOnThread(waiting, null)) {
            core.scheduler.inbox().post(Inbox.NEWS, waiting);
        }
    }

    /** Whether no cleanup is under way. If one is, the action runs on the loop after it. */
    public boolean isCleanOrElse(Runnable action) {
        if (cleaning == null) {
            return true;
        }
        synchronized (this) {
            Runnable earlier = whenClean;
            if (cleaning != null) {
                whenClean = earlier == null || earlier == action
                        ? action
                        : () -> {
                            earlier.run();
                            action.run();
                        };
            }
            return cleaning == null;
        }
    }

    /** Whether no cleanup is under way. */
    public boolean isClean() {
        return cleaning == null;
    }
}
