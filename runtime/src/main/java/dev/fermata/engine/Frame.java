package dev.fermata.engine;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * One coroutine's place in a chain of awaits.
 *
 * <p>A frame doesn't know its fiber. To suspend, it notes what it waits for and returns, as does each caller on the
 * Java stack. The fiber then follows those notes down, links the frames to their callers, and starts or parks on what
 * it finds at the end. So an await that doesn't suspend touches nothing but the two frames.
 *
 * <p>Generated classes extend this one, so it must declare no member types: they would hide users' types.
 */
public abstract class Frame {
    /** How deep awaits may nest. It is a multiple of 64, because only every 64th await checks it. */
    private static final int MAX_DEPTH = 1_280_000;

    /** How many awaits a child task counts as, since it takes that much more memory. */
    private static final int CHILD_DEPTH = 4;

    /** Zero while it runs or has yet to start; otherwise the number of the await that it is suspended at. */
    protected short state;

    /** Its position in the chain of awaits, counted from one. Zero until it is used. */
    protected int depth;

    /** The subject of its current await: first what it waits for, then what that ended with. */
    protected @Nullable Object slot;

    private boolean slotIsFailure;

    /** The suspended frame that awaits it, if any. */
    @Nullable
    Frame caller;

    protected Frame() {}

    /** Runs until it ends or suspends. It has suspended if {@link #state} is not zero afterwards. */
    protected abstract @Nullable Object step(Fiber fiber) throws Throwable;

    /** Tries to end without a fiber, on the awaiting frame's stack. On success the value is in {@link #slot}. */
    protected boolean endsAtOnce() {
        return false;
    }

    /** For a frame that only sleeps, the nanoseconds. Its caller then sleeps in its place, and it never runs. */
    protected long sleepNanos() {
        return -1;
    }

    /** What must run in its place if its task is cancelled before the first step. It must end in a cancellation. */
    protected @Nullable Frame cleanupIfNeverStarted() {
        return null;
    }

    /** Called when its fiber is done with it, to drop what it holds. */
    protected void ended() {}

    /** Where it is suspended in the user's source, or null for a frame of the library. */
    protected @Nullable StackTraceElement location() {
        return null;
    }

    /**
     * Begins to await a coroutine, task or promise. Returns true if this frame must set its state and return. If the
     * awaitable has ended, it throws the failure, or returns false with the value ready for {@link #takeOutcome}.
     */
    protected final boolean mustSuspendFor(@Nullable Object awaitable, int calleeDepth) {
        if (awaitable instanceof Frame callee) {
            callee.claim(calleeDepth);
            if (callee.endsAtOnce()) {
                slot = callee.slot;
                callee.slot = null;
                return false;
            }
            slot = callee;
            return true;
        }
        Completion target = Completions.toAwait(requireNonNull(awaitable, "Can't await null"));
        if (target.hasEnded()) {
            slot = Completions.resultNow(target);
            return false;
        }
        slot = new Join(target);
        return true;
    }

    /** Suspends a frame of the library until the waiter is woken. Its step must return next. */
    protected final void suspendOn(Waiter waiter) {
        slot = waiter;
        state = 1;
    }

    /** Suspends a frame of the library to await a coroutine. Its step must return next. */
    protected final void suspendFor(Frame callee) {
        callee.claim(depth);
        slot = callee;
        state = 1;
    }

    /** Ends the current await: returns its value or throws its failure. */
    protected final @Nullable Object takeOutcome() throws Throwable {
        // No branch comes before the slot is cleared, so the JIT can drop the store that filled it.
        Object outcome = slot;
        slot = null;
        if (state != 0) {
            state = 0;
            if (slotIsFailure) {
                slotIsFailure = false;
                throw (Throwable) requireNonNull(outcome);
            }
        }
        return outcome;
    }

    /** Ends the current await by handing its outcome to a frame that this one stands in for. */
    protected final void passOutcomeTo(Frame other) {
        other.receive(slot, slotIsFailure);
        receive(null, false);
        state = 0;
    }

    /** Reserves a coroutine to be the root of a task that this frame will wait for. */
    protected final void claimChild(Frame child) {
        child.claim(depth + CHILD_DEPTH);
    }

    /** Reserves a coroutine to be the root of a task of its own. */
    protected static void claimRoot(Frame root) {
        root.claim(1);
    }

    private void claim(int position) {
        if (depth != 0) {
            throw new IllegalStateException("This coroutine was already awaited, run or made a task, and it runs only"
                    + " once. Call its method again, or use createTask and await the task as often as you like.");
        }
        if (position > MAX_DEPTH) {
            throw new StackOverflowError("Awaits are nested more than " + MAX_DEPTH + " deep");
        }
        depth = position;
    }

    protected final void receive(@Nullable Object outcome, boolean isFailure) {
        slot = outcome;
        slotIsFailure = isFailure;
    }
}
