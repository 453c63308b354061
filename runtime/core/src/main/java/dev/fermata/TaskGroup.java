package dev.fermata;

import static java.util.Objects.requireNonNull;

import dev.fermata.internal.engine.CancelScope;
import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Scheduler;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * Tasks that end before the block that made them does.
 *
 * <pre>{@code
 * try (var group = TaskGroup.open()) {
 *     group.createTask(upload(a));
 *     group.createTask(upload(b));
 * }
 * }</pre>
 *
 * <p>The first failure, of a task or of the body, cancels the other tasks and the body. It is thrown as itself once they
 * have cleaned up, with any further failures suppressed on it. A task that is cancelled on its own is no failure.
 */
public final class TaskGroup implements AsyncCloseable {
    private final CancelScope body;
    private final Members members = new Members();

    /** Whether the tasks have had the cancel that came to the body from outside. */
    private boolean outsideCancelPassedOn;

    private TaskGroup(Fiber owner) {
        body = new CancelScope(owner);
    }

    /**
     * Opens one, as the resource of a {@code try}.
     *
     * @throws IllegalStateException outside a task
     */
    public static TaskGroup open() {
        return new TaskGroup(Asyncio.runningTask("TaskGroup.open"));
    }

    /**
     * Queues a coroutine as a task of the group. Any task of the loop may call this. If the group is already cancelling
     * its tasks, the new one is cancelled before it starts.
     *
     * @throws IllegalStateException if the group has ended
     */
    public <T extends @Nullable Object> Task<T> createTask(Coroutine<T> coroutine) {
        Task<T> task =
                new Task<>(checkOpen(), requireNonNull(coroutine, "coroutine").claimed());
        members.all.add(task);
        members.watch(task);
        if (members.isUnwinding()) {
            task.cancel();
        }
        return task;
    }

    /** As {@link Asyncio#createTask(Callable)}, in the group. */
    public <T extends @Nullable Object> Task<T> createTask(Callable<? extends Coroutine<T>> call) {
        checkOpen();
        return createTask(Finished.orCoroutineOf(call));
    }

    private Scheduler checkOpen() {
        Completions.of(body.fiber());
        if (body.isClosed() && members.running() == 0) {
            throw new IllegalStateException("This TaskGroup has ended. Create its tasks inside its try block.");
        }
        return Scheduler.of(body.fiber());
    }

    /** Waits for the tasks. Try-with-resources calls this. */
    @Override
    public Coroutine<Void> closeAsync(@Nullable Throwable failure) {
        return new Exit(failure);
    }

    private final class Members extends Children {
        Members() {
            super(new ArrayList<>());
        }

        @Override
        void childEnded(Completion child) {
            if (!isUnwinding() && !Completions.isCancelled(child) && Completions.failure(child) != null) {
                outsideCancelPassedOn = body.isCancelledFromOutside();
                unwind(Completions.failure(child));
                body.cancelNow();
            }
            // A group that lives long must not hold every task that it ever had.
            if (all.size() > 2 * running()) {
                all.removeIf(Completions::isDone);
                all = new ArrayList<>(all);
            }
        }
    }

    private final class Exit extends Coroutine<Void> {
        private final @Nullable Throwable bodyFailure;

        Exit(@Nullable Throwable bodyFailure) {
            this.bodyFailure = bodyFailure;
        }

        @Override
        protected @Nullable Object step(Fiber fiber) throws Throwable {
            if (state == 0) {
                leaveBody();
                if (members.running() > 0) {
                    suspendOn(members);
                    return null;
                }
            }
            try {
                takeOutcome();
            } catch (CancelledError lateCancel) {
                members.abort();
            }
            try {
                members.throwIfFailed(Scheduler.of(fiber));
            } catch (Throwable thrown) {
                throw withBodyFailure(thrown, fiber);
            }
            return null;
        }

        private void leaveBody() {
            body.closeChecked();
            if (body.isCancelledFromOutside()) {
                members.abort();
                if (!outsideCancelPassedOn) {
                    members.cancelAll();
                }
            } else if (bodyFailure != null) {
                members.unwind(bodyFailure);
            }
        }

        private Throwable withBodyFailure(Throwable thrown, Fiber fiber) {
            if (bodyFailure == null || bodyFailure == thrown) {
                return thrown;
            }
            if (bodyFailure instanceof CancelledError cancel) {
                if (thrown instanceof CancelledError) {
                    return cancel;
                }
                suppressOn(thrown, cancel.takeSuppressed());
            } else if (!(thrown instanceof CancelledError)) {
                suppressOn(thrown, List.of(bodyFailure));
            } else if (!members.includeFailure(bodyFailure)) {
                Scheduler.of(fiber).host().report("The body of a cancelled TaskGroup failed", bodyFailure, fiber);
            }
            return thrown;
        }

        private static void suppressOn(Throwable thrown, List<Throwable> others) {
            for (Throwable other : others) {
                if (other != thrown && !Arrays.asList(thrown.getSuppressed()).contains(other)) {
                    thrown.addSuppressed(other);
                }
            }
        }
    }
}
