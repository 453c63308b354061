package dev.fermata.internal.engine;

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
    protected @Nullable Object step(Fiber fiber) throws Throwable {
        // A frame that needs no steps gets one as the root of a task, and is then its own caller.
        if (state == 0 && suspends(this)) {
            state = 1;
            return null;
        }
        return takeOutcome();
    }

    /**
     * Called as a frame awaits this one. True means that the caller must suspend, and by default this frame then runs in
     * steps. One that needs no steps answers with {@link #gives} or {@link #parks} instead, or with a plain true to yield.
     * It is then stored nowhere, so the JIT need not allocate it.
     */
    protected boolean suspends(Frame caller) throws Throwable {
        caller.slot = this;
        return true;
    }

    protected static boolean gives(Frame caller, @Nullable Object value) {
        caller.slot = value;
        return false;
    }

    /** The one way to wait for anything but time. */
    protected static boolean parks(Frame caller, Waiter waiter) {
        caller.slot = waiter;
        return true;
    }

    /** Has a frame that has yet to run take the place of the one that the caller awaits. */
    protected static boolean continuesIn(Frame caller, Frame substitute, int position) throws Throwable {
        if (!substitute.isReusable()) {
            substitute.depth = position;
        }
        return substitute.suspends(caller);
    }

    /** As {@link #continuesIn}, for a reusable frame, which has no position of its own. */
    protected static boolean awaitsInstead(Frame caller, Frame substitute) throws Throwable {
        return caller.mustSuspendFor(substitute, caller.depth + 1);
    }

    /** For a frame that only sleeps, the nanoseconds. Its caller then sleeps in its place, and it never runs. */
    protected long sleepNanos() {
        return 0;
    }

    /** What must run in its place, with the cancel still pending, if its task is cancelled before the first step. */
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
    protected final boolean mustSuspendFor(@Nullable Object awaitable, int calleeDepth) throws Throwable {
        if (awaitable instanceof Frame callee) {
            callee.claim(calleeDepth);
            return callee.suspends(this);
        }
        return mustJoin(awaitable);
    }

    private boolean mustJoin(@Nullable Object awaitable) {
        Completion target = Completions.toAwait(requireNonNull(awaitable, "Can't await null"));
        return target.hasEnded() ? gives(this, Completions.resultNow(target)) : parks(this, new Join(target));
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

    /** Whether it can be awaited any number of times. Such a frame must never be linked or changed. */
    protected boolean isReusable() {
        return false;
    }

    /** Whether it only holds the place of a root that its fiber's {@link TaskStarter} makes.  Many fibers share one. */
    protected boolean isPlaceholder() {
        return false;
    }

    /** A frame that a fiber may drive in the place of this one. */
    protected Frame asRoot() {
        return this;
    }

    /** Uses it up, at this position in a chain of awaits. */
    final void claim(int position) {
        if (isReusable()) {
            return;
        }
        if (depth != 0) {
            throw usedTwice();
        }
        if (position > MAX_DEPTH) {
            throw new StackOverflowError("Awaits are nested more than " + MAX_DEPTH + " deep");
        }
        depth = position;
    }

    private static IllegalStateException usedTwice() {
        return new IllegalStateException("This coroutine was already awaited, run or made a task, and it runs only"
                + " once. Call its method again, or use createTask and await the task as often as you like.");
    }

    protected final void receive(@Nullable Object outcome, boolean isFailure) {
        slot = outcome;
        slotIsFailure = isFailure;
    }
}
