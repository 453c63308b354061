package dev.fermata.internal.context;

import dev.fermata.TaskLocal;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Unchecked;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A task's context. It never changes, so tasks share one until a value is set. Null stands for one with nothing in it. */
public final class Locals {
    private static final @Nullable Object[] NO_STATES = {};
    private static final Locals EMPTY = new Locals(Map.of(), NO_STATES, null);

    /** That of a task which is calling a subscriber, and so doesn't count as running. */
    static final Locals OUTSIDE = new Locals(Map.of(), NO_STATES, null);

    /** That of the task for which this thread is making a blocking call. */
    private static final ThreadLocal<@Nullable Locals> LENT = new ThreadLocal<>();

    /** Saves the look-up of that. Only the thread that sets it needs to see it. */
    @SuppressWarnings("NonFinalStaticField")
    private static boolean isEverLent;

    private final Map<TaskLocal<?>, Object> values;

    /** One for each carrier, as they were when the task was last suspended. */
    final @Nullable Object[] states;

    /** What a framework has each step run in, if anything. */
    final @Nullable Executor wrapper;

    private Locals(Map<TaskLocal<?>, Object> values, @Nullable Object[] states, @Nullable Executor wrapper) {
        this.wrapper = wrapper;
        this.values = values;
        this.states = states;
    }

    /** The caller's context as it is now, for work that it starts. */
    public static @Nullable Locals capture() {
        return capture(runningFiber());
    }

    /** As {@link #capture()}, given the fiber that is running, if any. */
    public static @Nullable Locals capture(@Nullable Fiber running) {
        Locals visible = visibleIn(running);
        Locals locals = visible == OUTSIDE ? null : visible;
        int carriers = Carriers.count();
        return carriers == 0 ? locals : (locals == null ? EMPTY : locals).withThreadsStates(carriers);
    }

    /** Gives a new fiber its context. */
    public static void attach(Fiber fiber, Locals locals) {
        Fibers.setLocals(fiber, locals);
        if (locals.states.length > 0 || locals.wrapper != null) {
            ContextSwapper.install(Scheduler.of(fiber));
        }
    }

    public static @Nullable Object get(TaskLocal<?> key) {
        return valueIn(visibleIn(runningFiber()), key);
    }

    public static @Nullable Object get(Fiber fiber, TaskLocal<?> key) {
        return valueIn(of(fiber), key);
    }

    public static @Nullable Object valueIn(@Nullable Locals locals, TaskLocal<?> key) {
        return locals == null ? null : locals.values.get(key);
    }

    public static @Nullable Locals with(@Nullable Locals locals, TaskLocal<?> key, @Nullable Object value) {
        return locals == null && value == null ? null : (locals == null ? EMPTY : locals).with(key, value);
    }

    public static boolean isWrapped(@Nullable Locals locals) {
        return locals != null && locals.wrapper != null;
    }

    public static Locals wrapped(@Nullable Locals locals, Executor wrapper) {
        Locals base = locals == null ? EMPTY : locals;
        return new Locals(base.values, base.states, wrapper);
    }

    /** The state of that carrier as the fiber was last suspended, or null. */
    public static @Nullable Object carriedState(Fiber fiber, int carrier) {
        Locals locals = of(fiber);
        Object state = locals == null || carrier < 0 || carrier >= locals.states.length ? null : locals.states[carrier];
        return Carriers.isReal(state) ? state : null;
    }

    /** Notes the carried states as they are now, for {@link #reinstall}. */
    public static void keepCurrent(Fiber running) {
        Fibers.setLocals(running, capture(running));
    }

    public static void reinstall(Fiber running) {
        switchTo(running, of(running));
    }

    /** One that has nothing of anybody's. */
    public static Locals blank() {
        Object[] states = new Object[Carriers.count()];
        Arrays.fill(states, Carriers.BLANK);
        return new Locals(Map.of(), states, null);
    }

    /** The fiber's context, with an empty state for each carrier that has come since it was made. */
    static @Nullable Locals widened(Fiber fiber) {
        Locals locals = of(fiber);
        Locals base = locals == null ? EMPTY : locals;
        int count = Carriers.count();
        if (base.states.length >= count || base == OUTSIDE) {
            return locals;
        }
        @Nullable Object[] states = Arrays.copyOf(base.states, count);
        Arrays.fill(states, base.states.length, count, Carriers.BLANK);
        Locals wider = new Locals(base.values, states, base.wrapper);
        Fibers.setLocals(fiber, wider);
        return wider;
    }

    /** Whether the running fiber is in its own code, rather than a subscriber's. */
    public static boolean isInOwnCode(Fiber running) {
        return of(running) != OUTSIDE;
    }

    /** Makes a captured context that of the running fiber, from now on. */
    public static void switchTo(Fiber running, @Nullable Locals captured) {
        Locals current = of(running);
        Locals wanted = captured == null ? EMPTY : captured;
        if (wanted.states.length > 0) {
            wanted.enter(new Object[wanted.states.length]);
        }
        Locals base = current == null ? EMPTY : current;
        if (base.values != wanted.values) {
            Fibers.setLocals(running, new Locals(wanted.values, base.states, base.wrapper));
        }
    }

    /** As {@link #capture()}, with one value changed. */
    public static Locals captureWith(TaskLocal<?> key, Object value) {
        Locals captured = capture();
        return (captured == null ? EMPTY : captured).with(key, value);
    }

    /** Runs a callback, outside any task, with this one value. */
    public static void runWith(TaskLocal<?> key, Object value, Runnable callback) {
        Locals before = LENT.get();
        show(null, EMPTY.with(key, value));
        try {
            callback.run();
        } finally {
            LENT.set(before);
        }
    }

    /** Returns false if no task or blocking call is running. */
    public static boolean set(TaskLocal<?> key, @Nullable Object value) {
        Fiber running = runningFiber();
        Locals locals = visibleIn(running);
        if (running != null) {
            Fibers.setLocals(running, (locals == null ? EMPTY : locals).with(key, value));
        } else if (locals != null) {
            LENT.set(locals.with(key, value));
        }
        return running != null || locals != null;
    }

    /** Makes a call that sees the caller's context on whichever thread it runs, and leaves nothing there. */
    public static <T extends @Nullable Object> Callable<T> lendTo(Callable<T> call) {
        ClassLoaderCarrier.useIfNeeded();
        Locals captured = capture();
        return () -> callIn(captured, call);
    }

    /** Runs code in the context that a fiber has ended with, if it still has that, and otherwise as it is. */
    public static void runAsEnded(Fiber fiber, Runnable code) {
        Locals locals = of(fiber);
        if (locals != null && Scheduler.of(fiber).isOnThisThread() && Completions.isDone(fiber)) {
            runIn(locals, code);
        } else {
            code.run();
        }
    }

    /** Runs code in a captured context, inside a task or not, and leaves nothing of that behind. */
    public static void runIn(@Nullable Locals captured, Runnable code) {
        var unused = callIn(captured, Executors.callable(code, true));
    }

    private static <T extends @Nullable Object> T callIn(@Nullable Locals captured, Callable<T> call) {
        Locals lent = captured == null ? EMPTY : captured;
        Fiber running = runningFiber();
        Locals before = visibleIn(running);
        @Nullable Object[] own = new Object[lent.states.length];
        lent.enter(own);
        show(running, lent);
        try {
            return call.call();
        } catch (Exception failure) {
            throw Unchecked.rethrow(failure);
        } finally {
            show(running, before);
            lent.leave(own);
        }
    }

    /** Calls a subscriber with as much of the context that it subscribed in as applies to subscribers. */
    public static <T> void callSubscriber(@Nullable Locals subscribed, Consumer<? super T> code, T argument) {
        int[] carriers = Carriers.ofSubscribers();
        if (subscribed == null || carriers.length == 0) {
            code.accept(argument);
        } else {
            subscribed.callWith(carriers, 0, code, argument);
        }
    }

    private <T> void callWith(int[] carriers, int next, Consumer<? super T> code, T argument) {
        if (next == carriers.length || carriers[next] >= states.length) {
            code.accept(argument);
            return;
        }
        int carrier = carriers[next];
        Object own = Carriers.capture(carrier);
        Carriers.replace(carrier, own, states[carrier]);
        try {
            callWith(carriers, next + 1, code, argument);
        } finally {
            Carriers.replace(carrier, Carriers.capture(carrier), own);
        }
    }

    /**
     * Installs the carried states, and keeps the thread's own in the array. Those that apply to subscribers go first, since
     * the others may live in such a context, as the MDC and spans do in Vert.x's on Quarkus.
     */
    void enter(@Nullable Object[] own) {
        for (int i : Carriers.ofSubscribers()) {
            if (i < states.length) {
                own[i] = Carriers.capture(i);
                Carriers.replace(i, own[i], states[i]);
            }
        }
        // One context can have two carriers, so all are read before any is written.
        for (int i = 0; i < states.length; i++) {
            if (!Carriers.appliesToSubscribers(i)) {
                own[i] = Carriers.capture(i);
            }
        }
        for (int i = 0; i < states.length; i++) {
            if (!Carriers.appliesToSubscribers(i)) {
                Carriers.replace(i, own[i], states[i]);
            }
        }
    }

    /** Undoes {@link #enter}, and returns the context with what has been changed since. */
    Locals leave(@Nullable Object[] own) {
        Locals changed = withThreadsStates(states.length);
        changed.restore(own, false);
        changed.restore(own, true);
        return changed;
    }

    private void restore(@Nullable Object[] own, boolean ofSubscribers) {
        for (int i = states.length - 1; i >= 0; i--) {
            if (Carriers.appliesToSubscribers(i) == ofSubscribers) {
                Carriers.replace(i, states[i], own[i]);
                own[i] = null;
            }
        }
    }

    private Locals withThreadsStates(int count) {
        @Nullable Object[] now = count == states.length ? states : Arrays.copyOf(states, count);
        for (int i = 0; i < count; i++) {
            Object state = Carriers.capture(i);
            if (state != now[i]) {
                now = now == states ? states.clone() : now;
                now[i] = state;
            }
        }
        return now == states ? this : new Locals(values, now, wrapper);
    }

    private Locals with(TaskLocal<?> key, @Nullable Object value) {
        if (values.get(key) == value) {
            return this;
        } else if (value != null && values.isEmpty()) {
            return new Locals(Map.of(key, value), states, wrapper);
        }
        Map<TaskLocal<?>, Object> changed = new HashMap<>(values);
        changed.compute(key, (same, old) -> value);
        return new Locals(changed, states, wrapper);
    }

    static @Nullable Locals of(Fiber fiber) {
        return (Locals) Fibers.locals(fiber);
    }

    private static @Nullable Locals visibleIn(@Nullable Fiber running) {
        return running != null ? of(running) : isEverLent ? LENT.get() : null;
    }

    private static void show(@Nullable Fiber running, @Nullable Locals locals) {
        if (running != null) {
            Fibers.setLocals(running, locals);
        } else {
            isEverLent = true;
            LENT.set(locals);
        }
    }

    private static @Nullable Fiber runningFiber() {
        Scheduler scheduler = Scheduler.running();
        return scheduler == null ? null : scheduler.currentFiber();
    }
}
