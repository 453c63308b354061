package dev.fermata.internal.bridge;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static dev.fermata.internal.primitive.Park.park;
import static java.util.Objects.requireNonNull;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Inbox;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.engine.Waiter;
import dev.fermata.internal.inspect.AsyncTraces;
import dev.fermata.internal.loop.LoopCore;
import dev.fermata.internal.loop.Placement;
import dev.fermata.internal.loop.RemoteTask;
import dev.fermata.internal.primitive.Failures;
import dev.fermata.internal.primitive.Tasks;
import dev.fermata.internal.primitive.WrappingOperation;
import org.jspecify.annotations.Nullable;

/** Runs a coroutine as a task of a given loop, and waits for it on the caller's. */
public final class CrossLoopCall<T extends @Nullable Object> extends WrappingOperation<T> {
    private final LoopCore target;

    private CrossLoopCall(LoopCore target, Coroutine<T> work) {
        super(work);
        this.target = target;
    }

    public static <T extends @Nullable Object> Coroutine<T> of(LoopCore target, Coroutine<T> work) {
        return new CrossLoopCall<>(target, work);
    }

    @Override
    protected Coroutine<T> run() {
        return call(false);
    }

    @Override
    protected Coroutine<T> runCancelled() {
        return call(true);
    }

    @Async
    private Coroutine<T> call(boolean cancelled) {
        Fiber caller = Fibers.current();
        Reply reply = new Reply(caller);
        if (cancelled) {
            reply.work.cancel();
        }
        start(reply.work);
        // In virtual time, another loop counts as a stage.
        int stages = reply.home == target.scheduler ? 0 : 1;
        reply.home.countCallbacks(stages);
        try {
            await(park(reply));
        } finally {
            reply.home.countCallbacks(-stages);
        }
        if (reply.work.isCancelled()) {
            reply.cancelled();
            throw Failures.cancellation();
        }
        Outcome<T> outcome = requireNonNull(reply.take());
        if (outcome instanceof Outcome.Failure<T> failure) {
            AsyncTraces.appendAwaits(failure.exception(), caller, true);
            throw Unchecked.rethrow(failure.exception());
        }
        return result(((Outcome.Success<T>) outcome).value());
    }

    private void start(RemoteTask<T> remote) {
        Coroutine<T> work = (Coroutine<T>) takeInner();
        Fibers.claim(work, childDepth());
        if (!remote.start(work, null, false)) {
            if (work instanceof StageWait<T> stage) {
                stage.giveUp();
            }
            throw target.refusal();
        }
    }

    /**
     * A value goes back on the loop that it came from, for as long as that runs. One of a shared lock or queue goes back
     * now, so that the caller's next take can't get ahead of it.
     */
    @Override
    protected void discardByDefault(@Nullable Object value) {
        if (discardsAnywhere() || !target.scheduler.runOnLoop(() -> super.discardByDefault(value))) {
            super.discardByDefault(value);
        }
    }

    /** The wait for the work. A cancel goes on to that, and the caller stays parked until the cleanup has ended. */
    private final class Reply extends Waiter {
        final Scheduler home;
        private final Fiber caller;
        private @Nullable Outcome<T> outcome;
        private boolean left;

        /** Whether the end of the caller's loop has yet to cancel it. */
        private boolean dueShutdownCancel;

        /** Whether it has passed on a cancel since the caller would last have had a turn. */
        private boolean justCancelled;

        final RemoteTask<T> work = new RemoteTask<>(Placement.on(target)) {
            @Override
            protected void ended(Task<T> done) {
                send(Tasks.outcomeOf(done));
            }

            @Override
            protected void abandoned(@Nullable Throwable reason) {
                send(new Outcome.Failure<>(
                        reason != null ? reason : new CancelledError("The loop gave up on the work")));
            }
        };

        Reply(Fiber caller) {
            this.caller = caller;
            home = Scheduler.of(caller);
            dueShutdownCancel = home != target.scheduler && !isEnding(home);
        }

        /** Called on the work's loop. */
        private void send(Outcome<T> ending) {
            // A value that is dropped here is back before the caller goes on.
            boolean isUnwanted = work.isCancelled() && ending instanceof Outcome.Success<T> && !hasOnDiscard();
            if (isUnwanted || !keep(ending)) {
                drop(ending, target.scheduler);
            }
            if (!home.runIfOnThread(this::wake, null)) {
                home.inbox().post(Inbox.NEWS, this::wake);
            }
        }

        private synchronized boolean keep(Outcome<T> ending) {
            outcome = left ? null : ending;
            return !left;
        }

        synchronized @Nullable Outcome<T> take() {
            Outcome<T> taken = outcome;
            outcome = null;
            left = true;
            return taken;
        }

        /** Cancels that would throw once on one loop must not reach another as two, the second in the work's cleanup. */
        @Override
        protected boolean abort() {
            if (justCancelled) {
                return false;
            }
            home.callSoon(() -> justCancelled = false, null);
            if (dueShutdownCancel && isEnding(home) && isEnding(target.scheduler)) {
                work.leaveCancelToShutdown();
            } else {
                work.cancelAgain();
            }
            dueShutdownCancel &= !isEnding(home);
            justCancelled = true;
            return false;
        }

        private static boolean isEnding(Scheduler scheduler) {
            return !scheduler.inbox().accepts(Inbox.TASK);
        }

        @Override
        protected void cancelled() {
            Outcome<T> overtaken = take();
            if (overtaken != null) {
                drop(overtaken, home);
            } else if (!work.isCancelled()) {
                work.cancel();
            }
        }

        private void drop(Outcome<T> ending, Scheduler running) {
            if (ending instanceof Outcome.Success<T> success) {
                running.runGuarded(() -> discard(success.value()), "Discarding a value");
            } else if (ending instanceof Outcome.Failure<T> failure
                    && !(failure.exception() instanceof CancelledError)) {
                running.hooks()
                        .report("The work of a call failed, and its caller was cancelled", failure.exception(), caller);
            }
        }

        @Override
        public String describe() {
            Thread thread = target.scheduler.thread();
            return thread == null
                    ? "a call on a loop that isn't running"
                    : "a call on the loop of \"" + thread.getName() + '"';
        }
    }
}
