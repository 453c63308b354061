package dev.fermata.internal.loop;

import static java.util.Objects.requireNonNull;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.internal.context.Locals;
import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Frame;
import dev.fermata.internal.engine.Handles;
import dev.fermata.internal.engine.Inbox;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.TaskStarter;
import dev.fermata.internal.engine.TaskTree;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.primitive.ApiAccess;
import dev.fermata.internal.primitive.Tasks;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A task that somebody outside its loop starts, cancels and gets the outcome of. It is woken after the task's end, or after
 * that of a loop which gives up on it. Until then it stands in the list of its family, if it has one.
 */
public abstract class RemoteTask<T extends @Nullable Object> extends TaskStarter implements Runnable {
    private static final int STARTED = 1;
    private static final int CANCELLED = 2;
    private static final int ENDED = 4;

    private static final VarHandle STATE = Handles.of(MethodHandles.lookup(), "state", int.class);

    private static final Coroutine<Void> PLACEHOLDER = new Coroutine<>() {
        @Override
        protected boolean isPlaceholder() {
            return true;
        }
    };

    @SuppressWarnings("UnusedVariable") // The handle writes it.
    private volatile int state;

    // Once it has started, these two change only under the lock.
    private LoopCore core;
    private TaskTree tree;

    /** Is asked, as it is cancelled, for what to run after the cleanup. */
    private @Nullable Supplier<Runnable> cleanupWatcher;

    /** Null unless it has been cancelled after its start. The lock guards it. */
    private @Nullable Runnable afterCleanup;

    private @Nullable BodyFamily family;
    private @Nullable Locals locals;

    /** A coroutine that has been claimed, or a call that makes one inside the task. */
    private @Nullable Object work;

    /** What stands for it in the user's code, so that an await of that finds the task. */
    private @Nullable Object future;

    // Only the loop's thread uses these two.
    private @Nullable Task<T> task;
    private boolean hasHadCancel;

    protected RemoteTask(Placement placement) {
        core = placement.core();
        tree = placement.tree();
        locals = placement.locals();
        family = placement.family();
    }

    /** Called outside any task, when this one has ended. Its failure counts as delivered. */
    protected abstract void ended(Task<T> done);

    /** Called in place of that if the task's loop has had to end: for this reason, or because it gave up its cleanup. */
    protected abstract void abandoned(@Nullable Throwable reason);

    public final LoopCore core() {
        return core;
    }

    /** The context that it was started in. */
    public final @Nullable Locals startingContext() {
        return locals;
    }

    /** Null before it starts and after it has ended. */
    final @Nullable Task<T> task() {
        return task;
    }

    /**
     * Makes a task of a coroutine that has been claimed, from any thread. Returns false if the loop takes no more.
     *
     * @param standIn the future that will get its outcome, if any
     * @param atOnce whether a host's own call runs the task up to its first suspension
     */
    public final boolean start(Coroutine<T> claimed, @Nullable Object standIn, boolean atOnce) {
        return submit(claimed, standIn, atOnce);
    }

    private boolean submit(Object given, @Nullable Object standIn, boolean atOnce) {
        if (hasStarted()) {
            throw new IllegalStateException("A Launch starts only once. Make a new one for each task.");
        }
        work = given;
        future = standIn;
        note(STARTED);
        // A loop that is shutting down still takes a child, since its parent's cleanup may be waiting for that.
        if (core.scheduler.runIfOnThread(this, atOnce ? tree : null)
                || core.scheduler.inbox().post(family == null ? Inbox.TASK : Inbox.NEWS, this)
                || (family != null && startElsewhere())) {
            return true;
        }
        tellWaiter(note(ENDED));
        return false;
    }

    /** As a framework starts it: at once, and if the loop takes no more, that is its outcome. */
    public final void start(Callable<? extends Coroutine<T>> body, @Nullable Object standIn) {
        if (!submit(body, standIn, true)) {
            abandoned(null);
        }
    }

    private boolean hasStarted() {
        return (state & STARTED) != 0;
    }

    /** Its parent's loop has ended. */
    private boolean startElsewhere() {
        LoopCore shared = LoopPicker.shared();
        synchronized (this) {
            family = null;
            core = shared;
            tree = new TaskTree();
        }
        return shared.scheduler.inbox().post(Inbox.TASK, this);
    }

    /** Makes the task, on the loop. */
    @Override
    public final void run() {
        try {
            Object root = PLACEHOLDER;
            if (work instanceof Coroutine<?> claimed) {
                root = claimed;
                work = null;
            }
            Task<T> made = ApiAccess.get().newTask(core.scheduler, Unchecked.<Coroutine<T>>cast(root), locals);
            task = made;
            Completions.markDelivered(made);
            Fibers.startedBy(made, this, tree);
            if (family != null) {
                family.add(this);
            }
            if (future != null) {
                core.remoteTasks.put(future, this);
            }
        } catch (VirtualMachineError exhausted) {
            task = null;
            tellWaiter(note(ENDED));
            abandoned(exhausted);
            throw exhausted;
        }
        if (isCancelled()) {
            cancelOnce();
        }
    }

    @Override
    protected final Frame makeRoot() throws Exception {
        Callable<Coroutine<T>> body = Unchecked.cast(work);
        work = null;
        return body.call();
    }

    /** Makes it the child of an await of its future, unless it is somebody's already or that would make a ring. */
    public final void adoptInto(BodyFamily awaiting) {
        Task<T> own = task;
        if (own != null && parent() == null && !Tasks.mayWorkFor(requireNonNull(awaiting.awaiter()), own)) {
            leaveList();
            synchronized (this) {
                family = awaiting;
            }
            awaiting.add(this);
        }
    }

    /**
     * Cancels the task, from any thread, unless that was done before. One that has yet to start never runs, and no step of
     * one that has begins without the cancel once this has returned.
     */
    public final void cancel() {
        if (state >= CANCELLED) {
            return;
        }
        Scheduler running = Scheduler.running();
        BodyFamily cancelling = running == null ? null : LoopCore.of(running).cancelling;
        synchronized (this) {
            if (note(CANCELLED) != STARTED) {
                return;
            }
            afterCleanup = announceCleanup(cancelling != null ? cancelling : family);
        }
        if (cancelling == null || cancelling.core != core || !cancelling.isRelaying()) {
            onLoop(this::cancelOnce);
        }
    }

    /** Tells those who wait for its cleanup that there is one, and returns what tells them of its end. */
    private Runnable announceCleanup(@Nullable BodyFamily waiter) {
        TaskTree.countCancelled(1);
        if (waiter != null) {
            waiter.expect(this);
        }
        Runnable watcher = cleanupWatcher == null ? null : cleanupWatcher.get();
        return () -> {
            TaskTree.countCancelled(-1);
            if (watcher != null) {
                core.scheduler.runGuarded(watcher, "The code that waits for a task's cleanup");
            }
            if (waiter != null) {
                waiter.cleanedUp(this);
            }
        };
    }

    /** Must be called before it starts. */
    public final void watchCleanup(@Nullable Supplier<Runnable> watcher) {
        cleanupWatcher = watcher;
    }

    /** Cancels the task, even if that interrupts its cleanup. */
    public final void cancelAgain() {
        if (!isCancelled()) {
            cancel();
        } else if (hasStarted()) {
            onLoop(() -> {
                if (task != null) {
                    Completions.cancel(takeCancel());
                }
            });
        }
    }

    private void onLoop(Runnable cancel) {
        if (!core.scheduler.runIfOnThread(cancel, null)) {
            tree.post(cancel, core.scheduler);
        }
    }

    private void cancelOnce() {
        if (task != null && !hasHadCancel) {
            Completions.cancel(takeCancel());
        }
    }

    /** Returns the task, which the caller must cancel. */
    final Completion takeCancel() {
        hasHadCancel = true;
        tree.noteCancel();
        return requireNonNull(task);
    }

    /** Counts as cancelled, on a loop that is shutting down and so cancels the task itself. */
    public final void leaveCancelToShutdown() {
        note(CANCELLED);
    }

    public final boolean isCancelled() {
        return (state & CANCELLED) != 0;
    }

    /** Returns the state before. */
    private int note(int event) {
        return (int) STATE.getAndBitwiseOr(this, event);
    }

    @Override
    protected final @Nullable Fiber parent() {
        return family == null ? null : family.awaiter();
    }

    @Override
    protected final void woken() {
        Task<T> ending = requireNonNull(task);
        task = null;
        work = null;
        if (future != null) {
            core.remoteTasks.remove(future);
            future = null;
        }
        int before = note(ENDED);
        try {
            Locals.callSubscriber(locals, this::signal, ending);
        } catch (Throwable failure) {
            core.report("The code that gets the outcome of " + ending + " failed", failure, ending);
        }
        if ((before & CANCELLED) != 0) {
            Locals.callSubscriber(locals, this::tellWaiter, before);
        }
        family = null;
        locals = null;
    }

    private void signal(Task<T> ending) {
        Throwable reason = core.scheduler.endReason();
        if (!Completions.isDone(ending) || (reason != null && Completions.isCancelled(ending))) {
            abandoned(reason);
        } else {
            ended(ending);
        }
    }

    private void tellWaiter(int stateBeforeEnd) {
        if ((stateBeforeEnd & CANCELLED) != 0) {
            Runnable waiting;
            synchronized (this) {
                waiting = afterCleanup;
                afterCleanup = null;
            }
            if (waiting != null) {
                waiting.run();
            }
        }
    }

    /** What to tell code that knows nothing of {@code CancelledError}, given the cause, if there is one. */
    public static CancellationException cancellation(@Nullable Throwable cause) {
        CancellationException cancellation = new CancellationException(
                cause instanceof CancelledError ? "The task was cancelled" : "The task's loop has ended");
        cancellation.initCause(cause);
        return cancellation;
    }
}
