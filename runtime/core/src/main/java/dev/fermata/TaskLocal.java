package dev.fermata;

import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.library.Tasks;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One value per task, as {@link ThreadLocal} has one per thread. A new task starts with the values that its creator has
 * at that moment, and neither sees the other's later changes.
 *
 * @param <T> the type of its values
 */
public final class TaskLocal<T> {
    /** Makes one that is null in every task. */
    public TaskLocal() {}

    /** The running task's value. It is null if none was set, and outside a task. */
    public @Nullable T get() {
        Scheduler scheduler = Scheduler.running();
        return scheduler != null && scheduler.currentFiber() instanceof Task<?> task && task.locals != null
                ? Unchecked.<@Nullable T>cast(task.locals.get(this))
                : null;
    }

    /**
     * Sets the running task's value.
     *
     * @throws IllegalStateException outside a task
     */
    public void set(@Nullable T value) {
        Task<?> task = Tasks.current("TaskLocal.set");
        Map<TaskLocal<?>, Object> changed = task.locals == null ? new HashMap<>() : new HashMap<>(task.locals);
        if (value == null) {
            changed.remove(this);
        } else {
            changed.put(this, value);
        }
        task.locals = changed;
    }
}
