package dev.fermata.reactor;

import dev.fermata.TaskLocal;
import reactor.util.context.Context;

/** The Context of the subscriber that a task works for. Child tasks inherit it. */
final class TaskContext {
    /** Null stands for the empty one. */
    private static final TaskLocal<Context> OF_TASK = new TaskLocal<>();

    private TaskContext() {}

    static Context get() {
        Context context = OF_TASK.get();
        return context == null ? Context.empty() : context;
    }

    @SuppressWarnings("ReferenceEquality") // It only saves a copy of the task's locals.
    static void set(Context context) {
        if (context != get()) {
            OF_TASK.set(context);
        }
    }
}
