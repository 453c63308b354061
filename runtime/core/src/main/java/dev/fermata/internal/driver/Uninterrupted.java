package dev.fermata.internal.driver;

import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.StepWatcher;
import org.jspecify.annotations.Nullable;

/** Clears the interrupt flag after each step, on a thread that the user didn't give to {@code run}. */
final class Uninterrupted implements StepWatcher {
    private final @Nullable StepWatcher inner;

    private Uninterrupted(@Nullable StepWatcher inner) {
        this.inner = inner;
    }

    static void install(Scheduler scheduler) {
        scheduler.watcher = new Uninterrupted(scheduler.watcher);
    }

    @Override
    public void beforeStep(@Nullable Fiber fiber) {
        if (inner != null) {
            inner.beforeStep(fiber);
        }
    }

    @Override
    public void afterStep(@Nullable Fiber fiber) {
        Thread.interrupted();
        if (inner != null) {
            inner.afterStep(fiber);
        }
    }
}
