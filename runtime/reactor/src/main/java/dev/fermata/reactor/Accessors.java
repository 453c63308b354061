package dev.fermata.reactor;

import dev.fermata.adapter.Adapters;
import io.micrometer.context.ContextRegistry;
import io.micrometer.context.ContextSnapshot;
import io.micrometer.context.ContextSnapshotFactory;
import io.micrometer.context.ThreadLocalAccessor;
import org.jspecify.annotations.Nullable;
import reactor.util.context.Context;

/** Moves values between Reactor's Context and the thread-locals that Micrometer has accessors for. */
final class Accessors {
    private static final ContextSnapshotFactory SNAPSHOTS =
            ContextSnapshotFactory.builder().build();

    private Accessors() {}

    static Context addThreadLocals(Context context) {
        return SNAPSHOTS.captureAll().updateContext(context);
    }

    /**
     * Gives the running task the values of its subscriber's Context. Those that were in its parent's too are left out, since
     * the parent may have changed its thread-locals since, and the task has inherited those.
     */
    @SuppressWarnings("try")
    static void setThreadLocals(Context subscribers, @Nullable Context parents) {
        Context news = Context.empty();
        for (ThreadLocalAccessor<?> accessor : ContextRegistry.getInstance().getThreadLocalAccessors()) {
            Object value = subscribers.getOrDefault(accessor.key(), null);
            boolean isInherited = parents != null && value == parents.getOrDefault(accessor.key(), null);
            if (value != null && !isInherited && value != accessor.getValue()) {
                news = news.put(accessor.key(), value);
            }
        }
        Context toSet = news;
        if (!toSet.isEmpty()) {
            Adapters.enterContext(keep -> {
                try (ContextSnapshot.Scope scope = SNAPSHOTS.setThreadLocalsFrom(toSet)) {
                    keep.run();
                }
            });
        }
    }
}
