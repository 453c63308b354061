package dev.fermata.internal.context;

import dev.fermata.ContextCarrier;
import org.jspecify.annotations.Nullable;

/** Has work on Fermata's threads run with its caller's context class loader. It costs nothing while all callers have ours. */
public final class ClassLoaderCarrier implements ContextCarrier<@Nullable Object> {
    private static final ClassLoaderCarrier INSTANCE = new ClassLoaderCarrier();

    private volatile boolean isInUse;

    private ClassLoaderCarrier() {}

    /** Called before the context is captured for work on one of Fermata's threads. */
    public static void useIfNeeded() {
        if (!INSTANCE.isInUse && INSTANCE.capture() != ClassLoaderCarrier.class.getClassLoader()) {
            Carriers.add(INSTANCE);
            INSTANCE.isInUse = true;
        }
    }

    @Override
    @SuppressWarnings("NullAway") // Before JDK 22 it can't see that the type argument is nullable.
    public @Nullable Object capture() {
        return Thread.currentThread().getContextClassLoader();
    }

    @Override
    public void install(@Nullable Object loader) {
        Thread.currentThread().setContextClassLoader((ClassLoader) loader);
    }
}
