package dev.fermata.internal.engine;

import org.jspecify.annotations.Nullable;

/** Is told as a scheduler runs each job. The fiber is null for a callback. */
public interface StepWatcher {
    void beforeStep(@Nullable Fiber fiber);

    void afterStep(@Nullable Fiber fiber);

    /** Runs the job, once, between those two. */
    default void runStep(@Nullable Fiber fiber, Job job) {
        beforeStep(fiber);
        try {
            job.run();
        } finally {
            afterStep(fiber);
        }
    }
}
