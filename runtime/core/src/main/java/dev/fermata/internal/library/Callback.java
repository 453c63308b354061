package dev.fermata.internal.library;

import static dev.fermata.Asyncio.result;
import static java.util.Objects.requireNonNull;

import dev.fermata.CancelledError;
import dev.fermata.Continuation;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Handles;
import dev.fermata.internal.engine.Headroom;
import dev.fermata.internal.engine.Inbox;
import dev.fermata.internal.engine.Relay;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.TaskTree;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.engine.Waiter;
import dev.fermata.internal.inspect.AsyncTraces;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One wait for a callback. Any thread may end it, and whoever first sets its result has done so. */
class Callback<T extends @Nullable Object> extends Relay implements Continuation<T>, Runnable {
    private static final VarHandle RESULT = Handles.of(MethodHandles.lookup(), "result", Object.class);

    private enum Mark {
        NULL_VALUE,
        CANCELLED,
        TAKEN
    }

    private record Failed(Throwable failure) {}

    final Scheduler scheduler;
    private final Fiber awaiter;

    /** Null unless a host's call can resume the awaiter. */
    private final @Nullable TaskTree tree;

    private final String description;

    /** Null while it waits. Then a value, a {@link Failed} or a {@link Mark}. */
    private volatile @Nullable Object result;

    /** The thread that is inside {@code start}, if any. Another thread only finds that it isn't that one. */
    private @Nullable Thread starter = Thread.currentThread();

    /** Values to discard that came before {@code start} had had the chance to say how. */
    private @Nullable List<@Nullable Object> early;

    private @Nullable Runnable stop;
    private @Nullable Consumer<? super T> release;
    private boolean isParked;

    /** Whether a failure will have come straight from the task that last awaited it, so that its trace goes on. */
    boolean continuesTrace;

    /** The release is for values that it drops, unless {@code start} names another. */
    Callback(Fiber awaiter, String description, @Nullable Consumer<? super T> release) {
        this.awaiter = awaiter;
        this.description = description;
        this.release = release;
        scheduler = Scheduler.of(awaiter);
        tree = scheduler.isHosted() ? Fibers.treeOf(awaiter) : null;
    }

    /** Called when {@code start} has returned. */
    final void started() {
        starter = null;
        if (early != null) {
            early.forEach(this::discardNow);
            early = null;
        }
    }

    /** Called in place of that if it has thrown. */
    @SuppressWarnings("ReferenceEquality") // An exception's own equals may take two failures for one.
    final void startFailed(Throwable thrown) {
        started();
        stop = null;
        if (result instanceof Failed failed && failed.failure == thrown) {
            result = Mark.CANCELLED;
        }
        cancelled();
    }

    /** Whether the awaiter can go on. */
    boolean isOver() {
        return result != null;
    }

    final boolean hasFailed() {
        return result instanceof Failed;
    }

    /** Returns what to park on. */
    final Waiter park() {
        isParked = true;
        scheduler.callbacksAwaited++;
        return this;
    }

    /** Throws its failure once the awaiter's frames are linked, so that the trace shows them all. */
    @Async
    final Coroutine<T> rethrow() {
        return result(Unchecked.<T>cast(outcome()));
    }

    @Override
    protected @Nullable Object outcome() {
        Object taken = take();
        if (taken instanceof Failed failed) {
            AsyncTraces.appendAwaits(failed.failure, awaiter, continuesTrace);
            throw Unchecked.rethrow(failed.failure);
        }
        return taken == Mark.NULL_VALUE ? null : taken;
    }

    /** Lets go of the result, which must have been set. */
    private @Nullable Object take() {
        Object taken = result;
        RESULT.setRelease(this, Mark.TAKEN);
        stop = null;
        if (isParked) {
            isParked = false;
            scheduler.callbacksAwaited--;
        }
        return taken;
    }

    @Override
    public final boolean resume(T value) {
        if (end(value == null ? Mark.NULL_VALUE : value)) {
            return true;
        }
        if (starter == Thread.currentThread()) {
            early = early == null ? new ArrayList<>() : early;
            early.add(value);
        } else if (!scheduler.runOnLoop(() -> discardNow(value))) {
            discardNow(value);
        }
        return false;
    }

    @Override
    public final boolean fail(Throwable thrown) {
        requireNonNull(thrown, "failure");
        if (starter != Thread.currentThread()) {
            // Here the failure may be leaving another task, which made it.
            Fibers.traceInRunning(thrown);
        }
        return end(new Failed(thrown));
    }

    private boolean end(Object ending) {
        if (starter == Thread.currentThread()) {
            return RESULT.compareAndSet(this, null, ending);
        }
        checkStack();
        if (!RESULT.compareAndSet(this, null, ending)) {
            return false;
        }
        if (!scheduler.runIfOnThread(this, tree)) {
            // A loop that refuses this has been abandoned, which gives the value back.
            scheduler.inbox.post(Inbox.NEWS, this);
        }
        return true;
    }

    /** The user's code may end the wait from deep recursion, and catch the overflow. */
    void checkStack() {
        Headroom.require();
    }

    /** Takes the news of its end, on the loop. */
    @Override
    public void run() {
        wake();
    }

    @Override
    public final void onCancel(Runnable action) {
        checkStarting("onCancel");
        Runnable earlier = stop;
        requireNonNull(action, "stop");
        stop = earlier == null
                ? action
                : () -> {
                    scheduler.runGuarded(earlier, "onCancel");
                    action.run();
                };
    }

    @Override
    public final void onDiscard(Consumer<? super T> action) {
        checkStarting("onDiscard");
        release = requireNonNull(action, "release");
    }

    private void checkStarting(String method) {
        if (starter != Thread.currentThread()) {
            throw new IllegalStateException(method + "() was called too late to be sure of its effect. Call it inside"
                    + " the lambda that you passed to suspend().");
        }
    }

    @Override
    public String describe() {
        return description;
    }

    /** What takes back its value. */
    final @Nullable Consumer<? super T> release() {
        return release;
    }

    /** Refuses any later callback. If none has come, this returns what stops the operation, once. */
    final @Nullable Runnable refuse() {
        Runnable action = stop;
        stop = null;
        return RESULT.compareAndSet(this, null, Mark.CANCELLED) || result == Mark.CANCELLED ? action : null;
    }

    @Override
    protected boolean abort() {
        stop = refuse();
        return true;
    }

    @Override
    protected List<Completion> dependencies() {
        return List.of();
    }

    @Override
    protected void cancelled() {
        Runnable action = refuse();
        Object overtaken = take();
        if (action != null) {
            scheduler.runGuarded(action, "Cancelling " + description);
        } else if (overtaken instanceof Failed failed) {
            reportUnseen(failed.failure);
        } else if (overtaken != Mark.CANCELLED && overtaken != Mark.TAKEN) {
            discardNow(overtaken == Mark.NULL_VALUE ? null : overtaken);
        }
    }

    @Override
    protected final void killed(boolean wasParked) {
        stop = null;
        release = null;
        cancelled();
    }

    /** Reports a failure that its waiter will never get, unless it only says that the work was cancelled. */
    final void reportUnseen(Throwable thrown) {
        if (!(thrown instanceof CancellationException || thrown instanceof CancelledError)) {
            scheduler.host.report(
                    "The waiter of " + description + " had left when that failed", thrown, scheduler.currentFiber());
        }
    }

    private void discardNow(@Nullable Object dropped) {
        Consumer<? super T> source = release;
        if (source != null) {
            scheduler.runGuarded(() -> source.accept(Unchecked.<T>cast(dropped)), "Discarding a value");
        }
    }
}
