package dev.fermata.internal.library;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.internal.context.Locals;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Inbox;
import dev.fermata.internal.engine.Waiter;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * A task that somebody outside its loop starts, cancels and gets the outcome of. It has the context of whoever made this
 * object. As a waiter it stands in its loop's list of unfinished errands, so that it ends even if the loop gives up.
 */
public abstract class Errand<T extends @Nullable Object> extends Waiter {
    public final LoopHost host;

    private @Nullable Locals locals = Locals.capture();
    private volatile boolean cancelled;

    /** Null before it starts and after it has ended. Only the loop's thread uses it. */
    private @Nullable Task<T> task;

    protected Errand(LoopHost host) {
        this.host = host;
    }

    /** Called outside any task, when this one has ended. Its failure counts as delivered. */
    protected abstract void ended(Task<T> done);

    /** Called in place of that if the task can't end: for this reason, or because the loop gave up its cleanup. */
    protected abstract void abandoned(@Nullable Throwable reason);

    /**
     * Makes a task of a coroutine that has been claimed, from any thread. Returns false if the loop takes no more.
     *
     * @param atOnce whether a host's own call runs the task up to its first suspension
     */
    public final boolean start(Coroutine<T> claimed, boolean atOnce) {
        Runnable start = () -> startTask(claimed);
        return host.scheduler.runIfOnThread(start, atOnce) || host.scheduler.inbox.post(Inbox.TASK, start);
    }

    private void startTask(Coroutine<T> claimed) {
        try {
            task = Access.get().newTask(host.scheduler, claimed, locals);
            locals = null;
            Completions.markDelivered(task);
            Completions.whenDone(task, this::wake);
            host.unfinished.add(this);
        } catch (VirtualMachineError exhausted) {
            task = null;
            abandoned(exhausted);
            throw exhausted;
        }
        if (cancelled) {
            task.cancel();
        }
    }

    /** Cancels the task, from any thread. One that has yet to start never runs. */
    public final void cancel() {
        cancelled = true;
        host.scheduler.runOnLoop(() -> {
            if (task != null) {
                task.cancel();
            }
        });
    }

    /** Counts as cancelled, on a loop that is shutting down and so cancels the task itself. */
    final void leaveCancelToShutdown() {
        cancelled = true;
    }

    public final boolean isCancelled() {
        return cancelled;
    }

    @Override
    protected final void woken() {
        Task<T> ending = task;
        task = null;
        if (ending != null && ending.isDone()) {
            ended(ending);
        } else if (ending != null) {
            abandoned(host.endedBy);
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
