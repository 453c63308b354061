package dev.fermata.internal.scope;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.TaskGroup;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.CancelScope;
import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.InCleanup;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.primitive.ApiAccess;
import dev.fermata.internal.primitive.Failures;
import dev.fermata.internal.primitive.Tasks;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tasks of a {@link TaskGroup}, and the scope of its body. */
@SuppressWarnings("ReferenceEquality") // An exception's own equals may take two failures for one.
public final class Group extends Children {
    private final CancelScope body;

    /** Whether the tasks have had the cancel that came to the body from outside. */
    private boolean outsideCancelPassedOn;

    public Group(Fiber owner) {
        super(owner, "a TaskGroup");
        body = new CancelScope(owner);
        body.ifForgotten(() -> leave(null));
    }

    public <T extends @Nullable Object> Task<T> start(Coroutine<T> coroutine) {
        checkOpen();
        Task<T> task = Tasks.start(Scheduler.of(body.fiber()), coroutine);
        all.add(task);
        watch(task, true);
        if (isUnwinding() || hasCancelled()) {
            task.cancel();
        }
        return task;
    }

    public void checkOpen() {
        Completions.of(body.fiber());
        if (body.isClosed() && running() == 0) {
            throw new IllegalStateException("This TaskGroup has ended. Create its tasks inside its try block.");
        }
    }

    /** Cancels the tasks. The group doesn't unwind, so a failure in their cleanup still fails it. */
    public void cancel() {
        Completions.of(body.fiber());
        if (!isUnwinding() && !hasCancelled()) {
            outsideCancelPassedOn = body.isCancelledFromOutside();
            cancelOnce();
        }
    }

    @Override
    void childEnded(Completion child) {
        Completions.reportIfStrayCancel(child);
        if (!isUnwinding() && !Completions.isCancelled(child) && Completions.failure(child) != null) {
            outsideCancelPassedOn |= !hasCancelled() && body.isCancelledFromOutside();
            unwind(Completions.failure(child));
            body.cancelNow();
        }
        // A group that lives long must not hold every task that it ever had.
        if (all.size() > 2 * running()) {
            all.removeIf(Completions::isDone);
            all = new ArrayList<>(all);
        }
    }

    /** Waits for the tasks, given what the body threw or null. */
    @Async
    public Coroutine<Void> close(@Nullable Throwable bodyFailure) {
        body.closeChecked();
        if (body.isCancelledFromOutside()) {
            abort();
            if (!outsideCancelPassedOn) {
                cancelAll();
            }
        } else if (bodyFailure != null) {
            unwind(bodyFailure);
        }
        // Waiting for its tasks is no cleanup, even inside a resource's closeAsync.
        int levels = InCleanup.leaveInside(body);
        try {
            await(join());
            return done();
        } catch (Throwable thrown) {
            throw Unchecked.rethrow(withBodyFailure(thrown, bodyFailure));
        } finally {
            InCleanup.resume(body.fiber(), levels, bodyFailure);
        }
    }

    private Throwable withBodyFailure(Throwable thrown, @Nullable Throwable bodyFailure) {
        if (bodyFailure == null || bodyFailure == thrown) {
            return thrown;
        }
        if (bodyFailure instanceof CancelledError cancel) {
            if (thrown instanceof CancelledError) {
                return cancel;
            }
            Failures.suppressOn(thrown, ApiAccess.get().takeSuppressed(cancel));
        } else if (!(thrown instanceof CancelledError)) {
            Failures.suppressOn(thrown, List.of(bodyFailure));
        } else if (!Failures.identitySet(failures()).contains(bodyFailure)) {
            Fibers.report(body.fiber(), "The body of a cancelled TaskGroup failed", bodyFailure);
        }
        return thrown;
    }
}
