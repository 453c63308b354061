package dev.fermata.internal.primitive;

import static dev.fermata.Asyncio.await;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Frame;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Async code with two things that an async method lacks: it takes back a value that isn't passed on, and it runs even if
 * its task is cancelled before the first step. The cancel then strikes at its first suspension, so it reaches the tasks and
 * stages that the operation was given.
 *
 * <p>It is not in the chain of awaits itself: the coroutine of {@link #run} takes its place.
 */
public abstract class Operation<T extends @Nullable Object> extends Coroutine<T> implements Discardable {
    /** The user's own way to release its value, which comes before the operation's. */
    private @Nullable Consumer<@Nullable Object> onDiscard;

    protected Operation() {}

    /** Called once. It must drop the operation's inputs, since a finished coroutine keeps nothing. */
    protected abstract Coroutine<T> run();

    /** One of the awaitables that it was given, before it runs. Null if it has none. */
    public @Nullable Object operand(int position) {
        return null;
    }

    /** Gives back a value that {@link #run} ended with. */
    protected void discardByDefault(@Nullable Object value) {}

    /** It will never be awaited, since it was passed along with a misuse. A value that is on its way must still be discarded. */
    protected void giveUp() {}

    /** What runs in place of {@link #run} for a task that was cancelled before it started. */
    protected Coroutine<T> runCancelled() {
        return run();
    }

    /** Has the values that it drops, or that are dropped after it, go to the user's code. */
    public void discardWith(Consumer<@Nullable Object> action) {
        if (onDiscard == null) {
            onDiscard = action;
        }
    }

    protected final boolean hasOnDiscard() {
        return onDiscard != null;
    }

    @Override
    public final void discard(@Nullable Object value) {
        if (onDiscard != null) {
            onDiscard.accept(value);
        } else {
            discardByDefault(value);
        }
    }

    /** The position of the children that it makes, each of which takes as much memory as four awaits. */
    protected final int childDepth() {
        return depth + 4;
    }

    @Override
    protected final boolean suspends(Frame caller) throws Throwable {
        // What the operation awaits has the operation's own depth. The fiber starts it, so the Java stack doesn't grow.
        Coroutine<T> work = run();
        if (work == this) {
            depth = Math.max(1, depth - 1);
            return super.suspends(caller);
        }
        return continuesIn(caller, work, Math.max(1, depth - 1));
    }

    @Override
    protected final Frame cleanupIfNeverStarted() {
        return endCancelled();
    }

    @Async
    private Coroutine<Void> endCancelled() {
        try {
            discard(await(runCancelled()));
        } catch (CancelledError cancel) {
            throw cancel;
        } catch (Throwable failure) {
            Fibers.report(Fibers.current(), "What a cancelled task was to await had failed", failure);
        }
        throw Failures.cancellation();
    }
}
