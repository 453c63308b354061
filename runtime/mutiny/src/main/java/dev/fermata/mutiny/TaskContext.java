package dev.fermata.mutiny;

import dev.fermata.TaskLocal;
import dev.fermata.adapter.Origin;
import dev.fermata.adapter.Parent;
import dev.fermata.mutiny.internal.AwaitContext;
import io.smallrye.mutiny.Context;
import org.jspecify.annotations.Nullable;

/** Mutiny's Context on its way from a subscriber into a task, which shares it with its children. */
final class TaskContext {
    private static final TaskLocal<Context> OF_TASK = new TaskLocal<>();

    private TaskContext() {}

    /** The Context for a subscription of that await. */
    static AwaitContext of(Parent await) {
        return new AwaitContext(await.get(OF_TASK), await);
    }

    static Origin originOf(Context subscribers, @Nullable Decorated steps) {
        Origin origin = Origin.of(AwaitContext.parentIn(subscribers), !subscribers.isEmpty())
                .with(OF_TASK, subscribers);
        return steps == null ? origin : origin.wrappedBy(steps);
    }
}
