package dev.fermata.internal.primitive;

import static java.util.Objects.requireNonNull;

import dev.fermata.Awaitable;
import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.Task;
import dev.fermata.internal.context.Locals;
import dev.fermata.internal.engine.Completion;
import dev.fermata.internal.engine.Completions;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Unchecked;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes tasks, and finds the running one. */
public final class Tasks {
    /** How far up a tree is searched, so that a deep one takes linear time. */
    private static final int MAX_ANCESTORS = 128;

    private Tasks() {}

    /** Queues a task that is nobody's child. */
    public static <T extends @Nullable Object> Task<T> start(Scheduler scheduler, Coroutine<T> coroutine) {
        return start(scheduler, coroutine, Locals.capture(scheduler.currentFiber()));
    }

    public static <T extends @Nullable Object> Task<T> start(
            Scheduler scheduler, Coroutine<T> coroutine, @Nullable Locals locals) {
        Fibers.claim(requireNonNull(coroutine, "coroutine"), 1);
        return ApiAccess.get().newTask(scheduler, coroutine, locals);
    }

    /** Makes tasks of the coroutines among the awaitables, at this position in the running task's chain of awaits. */
    public static List<Completion> startChildren(List<? extends Awaitable<?>> awaitables, int depth) {
        // All are checked first, so that a misuse leaves no child running.
        try {
            for (Awaitable<?> awaitable : awaitables) {
                if (awaitable instanceof Coroutine<?> coroutine) {
                    Fibers.claim(coroutine, depth);
                } else {
                    Completions.toAwait(awaitable);
                }
            }
        } catch (IllegalStateException | StackOverflowError refusal) {
            for (Awaitable<?> awaitable : awaitables) {
                if (awaitable instanceof Operation<?> operation) {
                    operation.giveUp();
                }
            }
            throw refusal;
        }
        Fiber parent = Fibers.current();
        Scheduler scheduler = Scheduler.of(parent);
        Locals locals = Locals.capture(parent);
        List<Completion> children = new ArrayList<>(awaitables.size());
        for (Awaitable<?> awaitable : awaitables) {
            children.add(
                    awaitable instanceof Coroutine<?> coroutine
                            ? ApiAccess.get().newTask(scheduler, coroutine, locals)
                            : Completions.of(awaitable));
        }
        return children;
    }

    /** False if the fiber is surely neither the other one nor its descendant. */
    public static boolean mayWorkFor(Fiber fiber, Fiber other) {
        if (!Fibers.hasStarted(other)) {
            return false;
        }
        Fiber ancestor = fiber;
        for (int i = 0; i < MAX_ANCESTORS && ancestor != null && ancestor != other; i++) {
            ancestor = Fibers.parent(ancestor);
        }
        return ancestor != null;
    }

    /** A copy that holds no null. */
    public static List<Awaitable<?>> listOf(Iterable<? extends Awaitable<?>> all) {
        List<Awaitable<?>> list = new ArrayList<>();
        for (Awaitable<?> awaitable : all) {
            list.add(requireNonNull(awaitable, "Can't await null"));
        }
        return list;
    }

    /** Gives back the value of a task that was made of the source, if it has one. */
    public static void discardValue(Completion task, @Nullable Discardable source) {
        if (source != null && Completions.hasSucceeded(task)) {
            discard(source, Completions.resultNow(task));
        }
    }

    /** What goes wrong in that is reported, so that the other values are still given back. */
    public static void discard(@Nullable Discardable source, @Nullable Object value) {
        if (source == null) {
            return;
        }
        Scheduler running = Scheduler.running();
        if (running != null) {
            running.runGuarded(() -> source.discard(value), "Discarding a value");
        } else {
            // A loop that has just ended is settling its calls, and guards them itself.
            source.discard(value);
        }
    }

    public static <T extends @Nullable Object> Outcome<T> outcomeOf(Completion done) {
        Throwable failure = Completions.failure(done);
        return failure != null
                ? new Outcome.Failure<>(failure)
                : new Outcome.Success<>(Unchecked.<T>cast(Completions.resultNow(done)));
    }

    /** The running task, for an operation that makes no sense without one. */
    public static Task<?> current(String operation) {
        if (running(operation).currentFiber() instanceof Task<?> task) {
            return task;
        }
        throw new IllegalStateException(operation + "() was called in a callback. Call it from async code instead.");
    }

    /** The running scheduler, for an operation that makes no sense without one. */
    public static Scheduler running(String operation) {
        Scheduler scheduler = Scheduler.running();
        if (scheduler == null) {
            throw new IllegalStateException(operation
                    + "() needs a running loop, and this thread has none. Call it from async code that was started"
                    + " with Asyncio.run(...).");
        }
        return scheduler;
    }
}
