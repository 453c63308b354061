package dev.fermata.reactor;

import dev.fermata.TaskLocal;
import dev.fermata.adapter.Origin;
import dev.fermata.adapter.Parent;
import reactor.util.context.Context;

/** Reactor's Context on its way from a subscriber into a task, and from there into what the task awaits. */
final class TaskContext {
    /** That of the subscriber that a task works for. Null stands for the empty one. */
    private static final TaskLocal<Context> OF_TASK = new TaskLocal<>();

    private static final Origin WITHOUT_CONTEXT =
            Origin.caller().orOn(VirtualTime::loop).with(OF_TASK, null);

    private TaskContext() {}

    static Context current() {
        Context context = OF_TASK.get();
        return context == null ? Context.empty() : context;
    }

    /** The Context for a subscription of that await. It names the await, which so follows it through all operators. */
    static Context of(Parent await) {
        Context inherited = await.get(OF_TASK);
        return inherited == null ? Context.of(Parent.class, await) : inherited.put(Parent.class, await);
    }

    static Origin originOf(Context subscribers) {
        if (subscribers.isEmpty()) {
            return WITHOUT_CONTEXT;
        }
        Context own = subscribers.delete(Parent.class);
        return Origin.of(subscribers.getOrDefault(Parent.class, null), true)
                .orOn(VirtualTime::loop)
                .with(OF_TASK, own.isEmpty() ? null : own);
    }
}
