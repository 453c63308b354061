package dev.fermata.mutiny;

import dev.fermata.TaskLocal;
import dev.fermata.adapter.Origin;
import dev.fermata.adapter.Parent;
import io.smallrye.mutiny.Context;
import java.util.concurrent.Callable;

/** Mutiny's Context on its way from a subscriber into a task, which shares it with its children. */
final class TaskContext {
    private static final TaskLocal<Context> OF_TASK = new TaskLocal<>();

    private TaskContext() {}

    /** The Context for a subscription of that await. */
    static AwaitContext of(Parent await) {
        return new AwaitContext(await.get(OF_TASK), await);
    }

    static Origin originOf(Context subscribers) {
        return Origin.of(AwaitContext.parentIn(subscribers), !subscribers.isEmpty());
    }

    /** Wraps what a subscriber's task calls first. */
    static <T> Callable<T> with(Context subscribers, Callable<T> body) {
        return () -> {
            OF_TASK.set(subscribers);
            return body.call();
        };
    }
}
