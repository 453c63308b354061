package dev.fermata.mutiny;

import dev.fermata.TaskLocal;
import io.smallrye.mutiny.Context;
import java.util.concurrent.Callable;

/** The subscriber's context, which its task and that task's children share. */
final class TaskContext {
    private static final TaskLocal<Context> CONTEXT = new TaskLocal<>();

    private TaskContext() {}

    /** The running task's. Without one it is new each time, since a context can be written to. */
    static Context current() {
        Context context = CONTEXT.get();
        return context == null ? Context.empty() : context;
    }

    /** Wraps what a new task calls first. */
    static <T> Callable<T> with(Context context, Callable<T> body) {
        return () -> {
            CONTEXT.set(context);
            return body.call();
        };
    }
}
