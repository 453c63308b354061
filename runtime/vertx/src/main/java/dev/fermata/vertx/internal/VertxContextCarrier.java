package dev.fermata.vertx.internal;

import dev.fermata.ContextCarrier;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import org.jspecify.annotations.Nullable;

/**
 * Makes a task's Vert.x context the current one during its steps. Away from the context's own thread that is what {@code
 * executeBlocking} does: Vert.x checks the thread as well as the context before it runs a handler in place.
 */
public final class VertxContextCarrier implements ContextCarrier<@Nullable Object> {
    /** For {@link java.util.ServiceLoader}. */
    public VertxContextCarrier() {}

    /** This class must load where Vert.x is missing, so its signatures name none of Vert.x's types. */
    static boolean hasVertx() {
        try {
            Class.forName("io.vertx.core.Vertx", false, VertxContextCarrier.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }

    @Override
    public boolean isAvailable() {
        return hasVertx();
    }

    @Override
    @SuppressWarnings("NullAway") // Before JDK 22 it can't see that the type argument is nullable.
    public @Nullable Object capture() {
        Context context = Vertx.currentContext();
        if (context != null) {
            Contexts.checkSupported();
            // Every task with a context comes by here, so this is where its verticle gets the close hook.
            TaskOwner.of(context);
        }
        return context;
    }

    @Override
    public void install(@Nullable Object state) {
        if (state instanceof Context context) {
            Contexts.enter(context);
        } else {
            clear();
        }
    }

    @Override
    public void clear() {
        Context current = Vertx.currentContext();
        if (current != null) {
            Contexts.leave(current);
        }
    }

    @Override
    public boolean appliesToSubscribers() {
        return true;
    }
}
