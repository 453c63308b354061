package dev.fermata.internal.monitor;

import dev.fermata.internal.context.ContextSwapper;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.StepWatcher;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Times each step for as long as a recording wants {@link SlowStepEvent}s. */
final class StepRecorder implements StepWatcher {
    private final @Nullable StepWatcher outer;

    /** Serves step after step, until it is committed. */
    private SlowStepEvent event = new SlowStepEvent();

    private boolean isTiming;
    private @Nullable StackTraceElement from;

    private StepRecorder(@Nullable StepWatcher outer) {
        this.outer = outer;
    }

    static void install(Scheduler scheduler) {
        ContextSwapper.addWatcher(scheduler, other -> other instanceof StepRecorder ? other : new StepRecorder(other));
    }

    @Override
    public void beforeStep(@Nullable Fiber fiber) {
        if (outer != null) {
            outer.beforeStep(fiber);
        }
        isTiming = event.isEnabled();
        if (isTiming) {
            from = fiber == null ? null : Fibers.innermostAwait(fiber);
            event.begin();
        }
    }

    @Override
    public void afterStep(@Nullable Fiber fiber) {
        if (isTiming) {
            event.end();
            if (event.shouldCommit()) {
                commit(fiber);
            }
        }
        if (outer != null) {
            outer.afterStep(fiber);
        }
    }

    private void commit(@Nullable Fiber fiber) {
        if (fiber != null) {
            event.task = fiber.toString();
            event.from = Objects.toString(from, "its start");
            event.to = Objects.toString(Fibers.innermostAwait(fiber), "its end");
        }
        event.commit();
        event = new SlowStepEvent();
    }
}
