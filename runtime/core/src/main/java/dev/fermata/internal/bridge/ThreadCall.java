package dev.fermata.internal.bridge;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static dev.fermata.internal.primitive.Park.park;
import static java.util.Objects.requireNonNull;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.context.Locals;
import dev.fermata.internal.engine.CancelScope;
import dev.fermata.internal.engine.Environment;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.inspect.AsyncTraces;
import dev.fermata.internal.loop.ThreadPool;
import dev.fermata.internal.primitive.Failures;
import dev.fermata.internal.primitive.Finished;
import dev.fermata.internal.primitive.Operation;
import dev.fermata.internal.primitive.Sleep;
import dev.fermata.internal.primitive.Tasks;
import java.io.InterruptedIOException;
import java.nio.channels.ClosedByInterruptException;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Makes a blocking call on another thread. */
public final class ThreadCall<T extends @Nullable Object> extends Operation<T> {
    private final Executor executor;
    private final boolean leavesOnCancel;
    private @Nullable Callable<T> body;

    private ThreadCall(Executor executor, Callable<T> body, boolean leavesOnCancel) {
        this.executor = requireNonNull(executor, "executor");
        this.body = requireNonNull(body, "blockingCall");
        this.leavesOnCancel = leavesOnCancel;
    }

    /** A cancel interrupts the call, and waits for it to return. */
    public static <T extends @Nullable Object> Coroutine<T> awaited(Executor executor, Callable<T> body) {
        return new ThreadCall<>(executor, body, false);
    }

    /** For a call that ignores interrupts and holds nothing: a cancel leaves it behind, whatever it ends with. */
    public static <T extends @Nullable Object> Coroutine<T> abandonable(Executor executor, Callable<T> body) {
        return new ThreadCall<>(executor, body, true);
    }

    @Async
    @Override
    protected Coroutine<T> run() {
        Fiber fiber = Fibers.current();
        if (Fibers.isCancelDue(fiber)) {
            await(new Sleep(0));
        }
        Scheduler scheduler = Scheduler.of(fiber);
        Environment environment = scheduler.environment();
        BlockingCall<T> call = new BlockingCall<>(
                scheduler, Locals.lendTo(environment.blockingCall(requireNonNull(body))), leavesOnCancel);
        body = null;
        environment.executor(executor).execute(call);
        scheduler.countThreadCalls(1);
        CancelScope scope = Fibers.scope(fiber);
        boolean wasInTime = scope != null && scope.cancelledAt() == null;
        try {
            await(park(call));
            if (call.wasCancelled()) {
                throw Failures.cancellation();
            }
        } catch (CancelledError cancel) {
            if (scope == null || !wasInTime || !scope.isOnlyCanceller() || !call.hasReturned()) {
                dropOutcome(call, fiber);
                throw cancel;
            }
            // The call has outlasted a deadline. Its value is kept, and the deadline still holds for what follows.
            scope.cancelAgainLater();
        } finally {
            scheduler.countThreadCalls(-1);
        }
        Throwable failure = call.failure();
        if (failure != null) {
            AsyncTraces.appendAwaits(failure, fiber, false);
            throw Unchecked.rethrow(failure);
        }
        return result(Unchecked.<T>cast(call.value()));
    }

    @Override
    protected Coroutine<T> runCancelled() {
        body = null;
        return Finished.withFailure(Failures.cancellation());
    }

    private void dropOutcome(BlockingCall<T> call, Fiber fiber) {
        Throwable failure = call.failure();
        if (call.isWithdrawn() && executor instanceof ThreadPool pool) {
            pool.callWithdrawn(job -> ((BlockingCall<?>) job).isWithdrawn());
        } else if (call.hasReturned()) {
            Tasks.discard(this, call.value());
        } else if (failure != null
                && !leavesOnCancel
                && !isInterruption(failure)
                && !isInterruption(Failures.causeOf(failure))) {
            AsyncTraces.appendAwaits(failure, fiber, false);
            Fibers.report(fiber, "A toThread call failed, and its waiter was cancelled", failure);
        }
    }

    private static boolean isInterruption(@Nullable Throwable failure) {
        return failure instanceof InterruptedException
                || failure instanceof InterruptedIOException
                || failure instanceof ClosedByInterruptException;
    }
}
