package dev.fermata.vertx.internal;

import dev.fermata.ContextCarrier;
import io.vertx.core.internal.ContextInternal;
import org.jspecify.annotations.Nullable;

/**
 * Makes a task's Vert.x context the current one during its steps. Away from the context's own thread that is what {@code
 * executeBlocking} does: Vert.x checks the thread as well as the context before it runs a handler in place.
 */
public final class VertxContextCarrier implements ContextCarrier<@Nullable Object> {
    /** Every task of the JVM uses this carrier, so it must do no harm where Vert.x is missing. */
    private final boolean hasVertx = hasVertx();

    /** For {@link java.util.ServiceLoader}. */
    public VertxContextCarrier() {}

    private static boolean hasVertx() {
        try {
            Class.forName("io.vertx.core.internal.ContextInternal", false, VertxContextCarrier.class.getClassLoader());
            return true;
        } catch (ClassNotFoundException absent) {
            return false;
        }
    }

    @Override
    @SuppressWarnings("NullAway") // Before JDK 22 it can't see that the type argument is nullable.
    public @Nullable Object capture() {
        return hasVertx ? ContextInternal.current() : null;
    }

    @Override
    public void install(@Nullable Object state) {
        ContextInternal current = ContextInternal.current();
        // A dispatch keeps no stack. It sets the thread's context and class loader, so the calls needn't come in pairs.
        if (state instanceof ContextInternal context) {
            context.beginDispatch();
        } else if (current != null) {
            current.endDispatch(null);
        }
    }

    @Override
    public void clear() {
        if (hasVertx) {
            install(null);
        }
    }

    @Override
    public boolean appliesToSubscribers() {
        return true;
    }
}
