package dev.fermata.internal.bridge;

import static dev.fermata.Asyncio.result;
import static java.util.Objects.requireNonNull;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.internal.context.Locals;
import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Handles;
import dev.fermata.internal.engine.Inbox;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.StackHeadroom;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.inspect.AsyncTraces;
import dev.fermata.internal.loop.BodyFamily;
import dev.fermata.internal.loop.BodyFamilyWaiter;
import dev.fermata.internal.primitive.Failures;
import dev.fermata.internal.primitive.Finished;
import dev.fermata.internal.primitive.Park;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * One wait for a callback. Any thread may end it, and whoever first sets its result has done so.
 *
 * <p>Async bodies may be at work behind a framework's value. A cancel then stops the operation on the spot, so that it reaches
 * them before their next step, and the wait ends only after the cleanup of those that were cancelled. See {@link BodyFamily}.
 */
public abstract class Callback<T extends @Nullable Object> extends BodyFamilyWaiter implements Runnable {
    private static final VarHandle RESULT = Handles.of(MethodHandles.lookup(), "result", Object.class);

    private enum Mark {
        NULL_VALUE,
        CANCELLED,
        TAKEN
    }

    private record Failed(Throwable failure) {}

    private final Fiber awaiter;

    /** The awaiter's context as it began to wait, if this is for a framework. */
    private final @Nullable Locals locals;

    private final boolean isForFramework;

    /** Null while it waits. Then a value, a {@link Failed} or a {@link Mark}. */
    private volatile @Nullable Object result;

    /** Most waits never need one. */
    private volatile @Nullable BodyFamily family;

    private boolean isStarting = true;
    private boolean isParked;
    private boolean isCancelled;
    private boolean hasStopped;

    private boolean hasLetOperatorsFinish;

    protected Callback(Fiber awaiter, boolean isForFramework) {
        this.awaiter = awaiter;
        this.isForFramework = isForFramework;
        locals = isForFramework ? Locals.capture(awaiter) : null;
        if (isForFramework || Scheduler.of(awaiter).isHosted()) {
            // Other threads may ask for it from now on.
            var unused = Fibers.treeOf(awaiter);
        }
    }

    /** Stops the operation. Called once at most, on the loop, if a cancel comes before the callback. */
    protected abstract void stop();

    /** Releases a value that the awaiter doesn't get. */
    protected abstract void discard(T value);

    /** Whether a failure will have come straight from the task that last awaited it, so that its trace goes on. */
    boolean continuesTrace() {
        return false;
    }

    final Scheduler scheduler() {
        return Scheduler.of(awaiter);
    }

    @Override
    protected final BodyFamily family() {
        BodyFamily known = family;
        return known != null ? known : newFamily();
    }

    private synchronized BodyFamily newFamily() {
        BodyFamily made = family != null ? family : new BodyFamily(awaiter, locals);
        family = made;
        if (result == Mark.TAKEN) {
            made.close();
        }
        return made;
    }

    /** Makes it wait for the cleanup of a family that goes on after it. */
    final void join(BodyFamily other) {
        family = other;
    }

    /** Whether it waits for the cleanup of its family even if nobody has cancelled the wait. */
    boolean waitsForCleanup() {
        return true;
    }

    boolean ownsFamily() {
        return true;
    }

    /** Whether the caller is the awaiter, inside the call that starts the operation. */
    protected final boolean isStarting() {
        return isStarting && scheduler().isOnThisThread();
    }

    /** Whether the awaiter must take a cancel, rather than start the operation. */
    protected final boolean isCancelDue() {
        return Fibers.isCancelDue(awaiter);
    }

    /** Makes it the parent of the bodies that start from now until the operation has. */
    protected final void adoptWhatStarts() {
        Fibers.setSubscribing(awaiter, this);
    }

    private void endStart() {
        isStarting = false;
        if (isForFramework) {
            Fibers.setSubscribing(awaiter, null);
        }
    }

    /** Called when the operation has started. Returns what the awaiter must await at once. */
    protected final Coroutine<T> started() {
        endStart();
        if (!isOver() || isCancelDue() || scheduler().environment().deliversLater(this)) {
            isParked = true;
            scheduler().countCallbacks(1);
            return Unchecked.cast(Park.park(this));
        }
        return result instanceof Failed ? rethrow() : Finished.withValue(outcome());
    }

    /** Called in place of that if starting it has thrown. */
    @SuppressWarnings("ReferenceEquality") // An exception's own equals may take two failures for one.
    protected final void startFailed(Throwable thrown) {
        endStart();
        hasStopped = true;
        if (result instanceof Failed failed && failed.failure == thrown) {
            result = Mark.CANCELLED;
        }
        cancelled();
    }

    private boolean isOver() {
        BodyFamily children = family;
        return result != null
                && (children == null || !(isCancelled || waitsForCleanup()) || children.isCleanOrElse(this));
    }

    /** Throws its failure in a step of its own, when the awaiter's frames are linked and the trace can show them all. */
    private Coroutine<T> rethrow() {
        return new Coroutine<>() {
            @Override
            protected @Nullable Object step(Fiber fiber) {
                return outcome();
            }
        };
    }

    @Override
    protected final @Nullable Object outcome() {
        if (isCancelled) {
            cancelled();
            throw Failures.cancellation();
        }
        Object taken = take();
        if (taken instanceof Failed failed) {
            AsyncTraces.appendAwaits(failed.failure, awaiter, continuesTrace());
            throw Unchecked.rethrow(failed.failure);
        }
        return taken == Mark.NULL_VALUE ? null : taken;
    }

    /** Lets go of the result, which must have been set. */
    private @Nullable Object take() {
        Object taken = result;
        RESULT.setRelease(this, Mark.TAKEN);
        if (isParked) {
            isParked = false;
            scheduler().countCallbacks(-1);
        }
        BodyFamily children = family;
        if (children != null && ownsFamily()) {
            children.close();
        }
        return taken;
    }

    /** Ends the wait with a value, from any thread. Returns false if it was over, and the value is then the caller's. */
    protected final boolean endWith(T value) {
        return end(value == null ? Mark.NULL_VALUE : value);
    }

    /** As {@link #endWith}, with a failure. */
    protected final boolean endWithFailure(Throwable thrown) {
        requireNonNull(thrown, "failure");
        if (!isStarting()) {
            // Here the failure may be leaving another task, which made it.
            Fibers.traceInRunning(thrown);
        }
        return end(new Failed(thrown));
    }

    private boolean end(Object ending) {
        if (isStarting()) {
            return RESULT.compareAndSet(this, null, ending);
        }
        if (!isForFramework) {
            // The user's code may catch an overflow. A framework's own state doesn't survive one.
            StackHeadroom.require();
        }
        if (!RESULT.compareAndSet(this, null, ending)) {
            return false;
        }
        Scheduler scheduler = scheduler();
        if (!scheduler.runIfOnThread(this, Fibers.treeIfAny(awaiter))) {
            // A loop that refuses this has been abandoned, which gives the value back.
            scheduler.inbox().post(Inbox.NEWS, this);
        }
        return true;
    }

    /** Discards a value that has come too late, on the loop for as long as that runs. */
    protected final void discardLate(T value) {
        if (!scheduler().runOnLoop(() -> discardNow(value))) {
            discardNow(value);
        }
    }

    /** Takes the news of its end, or that of its children's cleanup, on the loop. */
    @Override
    public final void run() {
        if (!hasLetOperatorsFinish && waitsForCleanup() && awaited() != null) {
            // An operator may cancel its source only after it has sent its last signal.
            hasLetOperatorsFinish = true;
            scheduler().callSoon(this, null);
        } else if (isOver()) {
            wake();
        }
    }

    /** Refuses any later callback, and returns whether the operation has yet to be stopped. */
    private boolean refuse() {
        return (RESULT.compareAndSet(this, null, Mark.CANCELLED) || result == Mark.CANCELLED) && !hasStopped;
    }

    private void stopOnce() {
        hasStopped = true;
        stop();
    }

    @Override
    protected final boolean abort() {
        isCancelled = true;
        boolean mustStop = refuse();
        if (isForFramework) {
            family().relayCancel(mustStop ? this::stopOnce : null);
        }
        return isOver();
    }

    @Override
    protected final List<Completion> dependencies() {
        return family().tasksToCancel();
    }

    @Override
    protected final void cancelled() {
        boolean mustStop = refuse();
        Object overtaken = take();
        if (mustStop) {
            scheduler().runGuarded(this::stopOnce, "Cancelling " + subject());
        } else if (overtaken instanceof Failed failed) {
            reportUnseen(failed.failure);
        } else if (overtaken != Mark.CANCELLED && overtaken != Mark.TAKEN) {
            discardNow(Unchecked.<T>cast(overtaken == Mark.NULL_VALUE ? null : overtaken));
        }
    }

    @Override
    protected final void killed(boolean wasParked) {
        hasStopped = true;
        refuse();
        if (take() instanceof Failed failed) {
            reportUnseen(failed.failure);
        }
    }

    /** What a dump says that the task waits for. */
    String subject() {
        return "a subscription";
    }

    @Override
    public final @Nullable Completion awaited() {
        BodyFamily children = family;
        return children == null ? null : children.firstChild();
    }

    @Override
    public final String describe() {
        Completion child = awaited();
        return child == null ? subject() : Completions.future(child) + " behind " + subject();
    }

    /** Reports a failure that its waiter will never get, unless it only says that the work was cancelled. */
    final void reportUnseen(Throwable thrown) {
        if (!(thrown instanceof CancellationException || thrown instanceof CancelledError)) {
            Scheduler scheduler = scheduler();
            scheduler
                    .hooks()
                    .report(
                            "An await was cancelled, and missed the failure of " + subject(),
                            thrown,
                            scheduler.currentFiber());
        }
    }

    final void discardNow(T dropped) {
        scheduler().runGuarded(() -> discard(dropped), "Discarding a value");
    }
}
