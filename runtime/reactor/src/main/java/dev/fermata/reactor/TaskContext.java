package dev.fermata.reactor;

import dev.fermata.TaskLocal;
import dev.fermata.adapter.Origin;
import dev.fermata.adapter.Parent;
import dev.fermata.reactor.internal.Transaction;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Hooks;
import reactor.util.context.Context;

/** Reactor's Context on its way from a subscriber into a task, and from there into what the task awaits. */
final class TaskContext {
    /** That of the subscriber that a task works for. Null stands for the empty one. */
    private static final TaskLocal<Context> OF_TASK = new TaskLocal<>();

    private static final Origin WITHOUT_CONTEXT =
            Origin.caller().orOn(VirtualTime::loop).with(OF_TASK, null);

    private static final boolean HAS_ACCESSORS = isPresent("io.micrometer.context.ContextSnapshotFactory");
    private static final boolean HAS_TRANSACTIONS =
            isPresent("org.springframework.transaction.reactive.TransactionContext");

    private TaskContext() {}

    static Context current() {
        Context context = OF_TASK.get();
        return context == null ? Context.empty() : context;
    }

    /** Whether {@link #of} reads the task's thread-locals, and so must be called inside the task. */
    static boolean capturesThreadLocals() {
        return HAS_ACCESSORS && Hooks.isAutomaticContextPropagationEnabled();
    }

    /** The Context for a subscription of that await. It names the await, which so follows it through all operators. */
    static Context of(Parent await, boolean withThreadLocals) {
        Context inherited = await.get(OF_TASK);
        Context context = inherited == null
                ? Context.empty()
                : HAS_TRANSACTIONS ? Transaction.withoutEnded(inherited) : inherited;
        return (withThreadLocals ? Accessors.addThreadLocals(context) : context).put(Parent.class, await);
    }

    static Origin originOf(Context subscribers) {
        if (subscribers.isEmpty()) {
            return WITHOUT_CONTEXT;
        }
        Origin origin = Origin.of(parentIn(subscribers), true).orOn(VirtualTime::loop);
        Context own = subscribers.delete(Parent.class);
        Transaction transaction = HAS_TRANSACTIONS ? Transaction.in(subscribers) : null;
        return transaction == null
                ? origin.with(OF_TASK, own.isEmpty() ? null : own)
                : origin.with(OF_TASK, transaction.addTo(own))
                        .whenCancelled(() -> transaction.bodyCancelled(subscribers));
    }

    /** Has a subscriber's body start with the thread-locals for the values of its Context. */
    static <T> Callable<T> withThreadLocals(Context subscribers, Callable<T> body) {
        if (!HAS_ACCESSORS || subscribers.isEmpty()) {
            return body;
        }
        return () -> {
            Parent parent = parentIn(subscribers);
            Accessors.setThreadLocals(subscribers, parent == null ? null : parent.get(OF_TASK));
            return body.call();
        };
    }

    private static @Nullable Parent parentIn(Context context) {
        return context.getOrDefault(Parent.class, null);
    }

    private static boolean isPresent(String className) {
        try {
            // This module may be on the module path while the library is on the class path.
            TaskContext.class
                    .getModule()
                    .addReads(Class.forName(className, false, TaskContext.class.getClassLoader())
                            .getModule());
            return true;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }
}
