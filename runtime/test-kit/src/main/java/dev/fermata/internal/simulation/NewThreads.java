package dev.fermata.internal.simulation;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Notices when a run makes a thread: the JVM asks an inheritable thread-local for its value there and then. */
final class NewThreads extends InheritableThreadLocal<@Nullable Consumer<Throwable>> {
    static final NewThreads WATCHER = new NewThreads();

    private NewThreads() {}

    @Override
    protected @Nullable Consumer<Throwable> childValue(@Nullable Consumer<Throwable> listener) {
        if (listener != null) {
            listener.accept(new Throwable("A thread was made here"));
        }
        return null;
    }
}
