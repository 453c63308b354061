package dev.fermata.internal.context;

import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Job;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.StepWatcher;
import java.util.Arrays;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Swaps the carried states in and out around each step. A loop has one only once there is a carrier. */
public final class ContextSwapper implements StepWatcher {
    private @Nullable StepWatcher inner;

    /** The thread's own states, while a step runs. */
    private @Nullable Object[] own = {};

    /** How many of those there are. A carrier can be added in the middle of a step. */
    private int entered;

    private boolean hasWatchedStep;

    private ContextSwapper(@Nullable StepWatcher inner) {
        this.inner = inner;
    }

    static ContextSwapper install(Scheduler scheduler) {
        if (scheduler.watcher() instanceof ContextSwapper installed) {
            return installed;
        }
        ContextSwapper carrying = new ContextSwapper(scheduler.watcher());
        scheduler.setWatcher(carrying);
        return carrying;
    }

    /** Between two steps, replaces the loop's other watcher, if any, with one made from it. This one must stay outermost. */
    public static void addWatcher(Scheduler scheduler, Function<@Nullable StepWatcher, StepWatcher> around) {
        if (scheduler.watcher() instanceof ContextSwapper installed) {
            installed.inner = around.apply(installed.inner);
        } else {
            scheduler.setWatcher(around.apply(scheduler.watcher()));
        }
    }

    /** Called once there is a carrier, with the fiber in whose step that came, if any. */
    public static void start(Scheduler scheduler, @Nullable Fiber justRan) {
        ContextSwapper carrying = install(scheduler);
        if (justRan != null && !carrying.hasWatchedStep) {
            carrying.leave(justRan);
        }
    }

    /**
     * Notes the state of a new carrier, for the thread to get back after the running step. A host's thread serves others in
     * turn, so it gets none: the task may have set that state itself.
     */
    static void added(int carrier) {
        Scheduler running = Scheduler.running();
        if (running != null && running.currentFiber() != null && !running.isHosted()) {
            ContextSwapper carrying = install(running);
            carrying.makeRoom(carrier + 1);
            carrying.own[carrier] = Carriers.capture(carrier);
            carrying.entered = carrier + 1;
        }
    }

    /** As {@link Locals#callSubscriber}, from the running fiber. The code neither sees nor changes that one's context. */
    public static <T> void callSubscriber(
            Fiber running, @Nullable Locals subscribed, Consumer<? super T> code, T argument) {
        ContextSwapper carrying =
                Scheduler.of(running).watcher() instanceof ContextSwapper installed ? installed : null;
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
                ContextSwapper.this.runUnwrapped(fiber, once);
            }
        }
    }

    private void runUnwrapped(@Nullable Fiber fiber, Job job) {
        StepWatcher.super.runStep(fiber, job);
    }

    @Override
    public void beforeStep(@Nullable Fiber fiber) {
        hasWatchedStep = true;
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
            // A task that has failed has one more turn, and keeps its context for the report.
            if (Completions.hasSucceeded(fiber) || Completions.isCancelled(fiber)) {
                Fibers.setLocals(fiber, null);
            }
        }
        if (inner != null) {
            inner.afterStep(fiber);
        }
    }

    private void enter(Fiber fiber) {
        Locals locals = Locals.widened(fiber);
        if (locals != null) {
            entered = 0;
            makeRoom(locals.states.length);
            locals.enter(own);
        }
    }

    private void leave(Fiber fiber) {
        Locals locals = Locals.widened(fiber);
        if (locals != null) {
            makeRoom(locals.states.length);
            Locals changed = locals.leave(own);
            if (changed != locals) {
                Fibers.setLocals(fiber, changed);
            }
        }
    }

    private void makeRoom(int count) {
        if (own.length < count) {
            own = Arrays.copyOf(own, count);
        }
        for (; entered < count; entered++) {
            own[entered] = Carriers.BLANK;
        }
    }
}
