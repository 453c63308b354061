package dev.fermata;

import dev.fermata.internal.primitive.Finished;
import dev.fermata.internal.primitive.Tasks;
import dev.fermata.internal.scope.Group;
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
    private final Group group;

    private TaskGroup(Group group) {
        this.group = group;
    }

    /**
     * Opens one, as the resource of a {@code try}.
     *
     * @throws IllegalStateException outside a task
     */
    public static TaskGroup open() {
        return new TaskGroup(new Group(Tasks.current("TaskGroup.open")));
    }

    /**
     * Queues a coroutine as a task of the group. Any task of the loop may call this. If the group is already cancelling
     * its tasks, the new one is cancelled before it starts.
     *
     * @throws IllegalStateException if the group has ended
     */
    public <T extends @Nullable Object> Task<T> createTask(Coroutine<T> coroutine) {
        return group.start(coroutine);
    }

    /** As {@link Asyncio#createTask(Callable)}, in the group. */
    public <T extends @Nullable Object> Task<T> createTask(Callable<? extends Coroutine<T>> call) {
        group.checkOpen();
        return createTask(Finished.orCoroutineOf(call));
    }

    /**
     * Cancels the group's tasks, and any that it is given later, but not its body. That is no failure: leaving the block
     * waits for their cleanup and goes on. Any task of the loop may call this. A second call does nothing.
     */
    public void cancel() {
        group.cancel();
    }

    /** Waits for the tasks. Try-with-resources calls this. */
    @Override
    public Coroutine<Void> closeAsync(@Nullable Throwable failure) {
        return group.close(failure);
    }
}
