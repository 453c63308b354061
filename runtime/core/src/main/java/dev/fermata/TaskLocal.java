package dev.fermata;

import static java.util.Objects.requireNonNull;

import dev.fermata.internal.context.Carriers;
import dev.fermata.internal.context.Locals;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.primitive.Tasks;
import org.jspecify.annotations.Nullable;

/**
 * One value per task, as {@link ThreadLocal} has one per thread. A new task starts with the values that its creator has
 * at that moment, and neither sees the other's later changes. The same goes for a call of {@link Asyncio#toThread} or
 * {@link Loop#call}.
 *
 * @param <T> the type of its values
 */
public final class TaskLocal<T> {
    /** Makes one that is null in every task. */
    public TaskLocal() {}

    /**
     * Makes a thread-local behave as a {@code TaskLocal}, in the whole JVM, at once. A task starts
     * with the value of the task or thread that made it. Between the steps of tasks, a thread has its own value back.
     */
    public static void carry(ThreadLocal<?> local) {
        Carriers.add(requireNonNull(local, "local"));
    }

    /** As {@link #carry(ThreadLocal)}, for a context that a library keeps in its own way. */
    public static void carry(ContextCarrier<?> carrier) {
        Carriers.add(requireNonNull(carrier, "carrier"));
    }

    /** The running task's value. It is null if none was set, and outside a task or {@code toThread} call. */
    public @Nullable T get() {
        return Unchecked.<@Nullable T>cast(Locals.get(this));
    }

    /**
     * Sets the running task's value.
     *
     * @throws IllegalStateException outside a task or {@code toThread} call
     */
    public void set(@Nullable T value) {
        if (!Locals.set(this, value)) {
            Tasks.current("TaskLocal.set");
        }
    }
}
