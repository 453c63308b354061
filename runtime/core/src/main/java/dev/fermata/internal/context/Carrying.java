package dev.fermata.internal.context;

import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Job;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.StepWatcher;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Swaps the carried states in and out around each step. A loop has one only once a task of it carries something. */
public final class Carrying implements StepWatcher {
    private final @Nullable StepWatcher inner;

    /** The thread's own states, while a step runs. */
    private @Nullable Object[] own = {};

    private Carrying(@Nullable StepWatcher inner) {
        this.inner = inner;
    }

    static void install(Scheduler scheduler) {
        if (!(scheduler.watcher instanceof Carrying)) {
            scheduler.watcher = new Carrying(scheduler.watcher);
        }
    }

    /** As {@link Locals#callSubscriber}, from the running fiber. The code neither sees nor changes that one's context. */
    public static <T> void callSubscriber(
            Fiber running, @Nullable Locals subscribed, Consumer<? super T> code, T argument) {
        Carrying carrying = Scheduler.of(running).watcher instanceof Carrying installed ? installed : null;
        if (carrying != null) {
            carrying.leave(running);
        }
        Locals locals = Locals.of(running);
        Fibers.setLocals(running, Locals.OUTSIDE);
        try {
            Locals.callSubscriber(subscribed, code, argument);
        } finally {
            Fibers.setLocals(running, locals);
            if (carrying != null) {
                carrying.enter(running);
            }
        }
    }

    /** A wrapper sees the context that applies to subscribers, and the task's other states go on top of what it sets. */
    @Override
    public void runStep(@Nullable Fiber fiber, Job job) {
        Locals locals = fiber == null ? null : Locals.of(fiber);
        Executor wrapper = locals == null ? null : locals.wrapper;
        if (wrapper == null) {
            runUnwrapped(fiber, job);
        } else {
            new WrappedStep(fiber, job).runIn(wrapper, locals);
        }
    }

    /** Runs once, whatever its wrapper does. */
    private final class WrappedStep implements Runnable {
        private final @Nullable Fiber fiber;
        private @Nullable Job job;

        WrappedStep(@Nullable Fiber fiber, Job job) {
            this.fiber = fiber;
            this.job = job;
        }

        void runIn(Executor wrapper, @Nullable Locals locals) {
            try {
                Locals.callSubscriber(locals, wrapper::execute, this);
            } finally {
                run();
            }
        }

        @Override
        public void run() {
            Job once = job;
            job = null;
            if (once != null) {
                Carrying.this.runUnwrapped(fiber, once);
            }
        }
    }

    private void runUnwrapped(@Nullable Fiber fiber, Job job) {
        StepWatcher.super.runStep(fiber, job);
    }

    @Override
    public void beforeStep(@Nullable Fiber fiber) {
        if (inner != null) {
            inner.beforeStep(fiber);
        }
        if (fiber != null) {
            enter(fiber);
        }
    }

    @Override
    public void afterStep(@Nullable Fiber fiber) {
        if (fiber != null) {
            leave(fiber);
            if (Completions.isDone(fiber)) {
                Fibers.setLocals(fiber, null);
            }
        }
        if (inner != null) {
            inner.afterStep(fiber);
        }
    }

    private void enter(Fiber fiber) {
        Locals locals = Locals.of(fiber);
        if (locals != null) {
            if (own.length < locals.states.length) {
                own = new Object[locals.states.length];
            }
            locals.enter(own);
        }
    }

    private void leave(Fiber fiber) {
        Locals locals = Locals.of(fiber);
        if (locals != null) {
            Locals changed = locals.leave(own);
            if (changed != locals) {
                Fibers.setLocals(fiber, changed);
            }
        }
    }
}
