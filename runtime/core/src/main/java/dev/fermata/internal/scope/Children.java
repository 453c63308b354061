package dev.fermata.internal.scope;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.internal.primitive.Park.park;
import static java.util.Objects.requireNonNull;

import dev.fermata.Awaitable;
import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.CancelRelay;
import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.engine.Waiter;
import dev.fermata.internal.primitive.Failures;
import dev.fermata.internal.primitive.Tasks;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The wait for several tasks or promises. It ends only when all of them have, whatever is cancelled, and it answers for
 * their failures: each is thrown, suppressed on the one that is thrown, listed or reported.
 */
class Children extends CancelRelay {
    private final Fiber owner;
    private final String kind;
    List<Completion> all = new ArrayList<>(0);

    /** Those that failed other than by a cancellation, in the order that they did. */
    final List<Completion> failed = new ArrayList<>(0);

    private @Nullable Throwable toThrow;
    private int running;
    private boolean unwinding;
    private boolean hasCancelled;
    private boolean cancelledFromOutside;

    /** Whether the owner has gone on. It does so before all have ended only in a ring of awaits, or by a mistake. */
    private boolean left;

    /** The kind is what a dump calls it. */
    Children(Fiber owner, String kind) {
        this.owner = owner;
        this.kind = kind;
    }

    /** Called as each child ends. It may {@link #unwind}. */
    void childEnded(Completion child) {}

    /** Whether even a simulation must start the children in the order given. */
    boolean startsInOrder() {
        return false;
    }

    /** Starts the awaitables as its children. */
    final void start(List<? extends Awaitable<?>> awaitables, int depth) {
        all = Tasks.startChildren(awaitables, depth);
        for (int i = 0; i < all.size(); i++) {
            watch(all.get(i), awaitables.get(i) instanceof Coroutine);
        }
    }

    /** Starts to watch a child that is in the list. */
    final void watch(Completion child, boolean madeHere) {
        running++;
        Completions.listen(child, new Waiter() {
            @Override
            protected void woken() {
                ended(child);
            }

            @Override
            protected @Nullable Fiber parent() {
                return madeHere && !left ? owner : null;
            }

            @Override
            protected @Nullable Object line() {
                return startsInOrder() ? Children.this : null;
            }
        });
    }

    private void ended(Completion child) {
        if (--running == 0) {
            wake();
        }
        if (left) {
            return;
        }
        if (Completions.failure(child) != null && !Completions.isCancelled(child)) {
            failed.add(child);
        }
        Completions.markDelivered(child);
        childEnded(child);
    }

    /** Waits until all have ended, then throws what the owner is due, if anything. */
    @Async
    final Coroutine<Void> join() {
        if (running > 0) {
            await(park(this));
        }
        Throwable thrown = cancelledFromOutside ? Fibers.newCancellation(owner) : toThrow;
        if (thrown == null) {
            return done();
        }
        if (thrown instanceof CancelledError) {
            leave(null);
        } else {
            Failures.suppressOn(thrown, failures());
        }
        throw Unchecked.rethrow(thrown);
    }

    final int running() {
        return running;
    }

    final boolean isUnwinding() {
        return unwinding;
    }

    /** Cancels the children, once, and notes what the owner is to throw after their cleanup, if anything. */
    final void unwind(@Nullable Throwable failure) {
        if (!unwinding) {
            unwinding = true;
            toThrow = failure;
            cancelOnce();
        }
    }

    /** Cancels the children unless it has before, since a second cancel would cut their cleanup. */
    final void cancelOnce() {
        if (!hasCancelled) {
            hasCancelled = true;
            cancelAll();
        }
    }

    final boolean hasCancelled() {
        return hasCancelled;
    }

    final void cancelAll() {
        for (Completion child : all) {
            Completions.cancel(child);
        }
    }

    /** Notes a cancel from outside. Whoever calls this passes it on to the children. */
    @Override
    protected final boolean abort() {
        unwinding = true;
        cancelledFromOutside = true;
        return false;
    }

    @Override
    protected final void cancelled() {
        leave(null);
    }

    @Override
    protected final List<Completion> dependencies() {
        return all;
    }

    @Override
    public final @Nullable Completion awaited() {
        Completion promise = null;
        for (Completion child : all) {
            if (!Completions.isDone(child)) {
                if (child instanceof Fiber) {
                    return child;
                }
                promise = child;
            }
        }
        return promise;
    }

    @Override
    public final String describe() {
        Completion first = awaited();
        return first == null
                ? kind
                : Completions.future(first) + (running > 1 ? " and " + (running - 1) + " more" : "") + " in " + kind;
    }

    final List<Throwable> failures() {
        List<Throwable> failures = new ArrayList<>();
        for (Completion child : failed) {
            failures.add(requireNonNull(Completions.failure(child)));
        }
        return failures;
    }

    /** Hands the exception handler every failure but the one given. Later ones are reported as any task's are. */
    final void leave(@Nullable Throwable except) {
        left = true;
        report(failed, except);
    }

    /** Reports each exception of the failed children once, but for the one given. */
    static void report(List<Completion> failed, @Nullable Throwable except) {
        if (!failed.isEmpty()) {
            Set<Throwable> seen = Failures.identitySet(except == null ? List.of() : List.of(except));
            for (Completion child : failed) {
                if (seen.add(Completions.failure(child))) {
                    Completions.report(
                            child, Completions.future(child) + " failed, and its waiter was cancelled or had moved on");
                }
            }
        }
    }
}
