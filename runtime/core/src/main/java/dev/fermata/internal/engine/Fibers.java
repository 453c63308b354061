package dev.fermata.internal.engine;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The operations on a {@link Fiber}. They are static, since its public methods would show on every task. */
public final class Fibers {
    private Fibers() {}

    /** The fiber whose code is running on this thread. There must be one. */
    public static Fiber current() {
        return requireNonNull(requireNonNull(Scheduler.running()).currentFiber());
    }

    /** Uses up a coroutine, to be the root of a task at this position in a chain of awaits. */
    public static void claim(Frame root, int position) {
        root.claim(position);
    }

    /** Makes the error for the running fiber to throw when a cancel has passed through its wait. */
    public static Throwable newCancellation(Fiber fiber) {
        return fiber.scheduler.hooks.newCancellation(fiber);
    }

    /** Cancels each. Its owner may do so too, as it cleans up, which then doesn't count as a further cancel. */
    public static void cancelForShutdown(List<Fiber> fibers) {
        List<Fiber> fresh = new ArrayList<>(fibers);
        fresh.removeIf(fiber -> fiber.cancels == Fiber.COUNTED_CANCEL);
        fibers.forEach(Completions::cancel);
        for (Fiber fiber : fresh) {
            fiber.cancels = Fiber.UNCOUNTED_CANCEL;
        }
    }

    /** The innermost open scope, if any. */
    public static @Nullable CancelScope scope(Fiber fiber) {
        return fiber.scope();
    }

    /** Hands the exception handler a failure that the fiber can't throw. */
    public static void report(Fiber fiber, String message, Throwable failure) {
        fiber.scheduler.hooks.report(message, failure, fiber);
    }

    /** Traces a failure that the running step has made, if there is such a step. */
    public static void traceInRunning(Throwable failure) {
        Scheduler scheduler = Scheduler.running();
        Fiber fiber = scheduler == null ? null : scheduler.currentFiber();
        if (fiber != null) {
            fiber.scheduler.hooks.trace(failure, fiber, SchedulerHooks.Origin.RUNNING_STEP);
        }
    }

    /** Whether it is the first that its loop has had. */
    public static boolean isFirst(Fiber fiber) {
        return fiber.number == 1;
    }

    /** The places where the fiber's frames wait, innermost first. It looks at no more frames than the limit. */
    public static StackTraceElement[] awaits(Fiber fiber, boolean withInnermost, int limit) {
        Frame first = fiber.frame == null || withInnermost ? fiber.frame : fiber.frame.caller;
        int frames = 0;
        for (Frame frame = first; frame != null && frames < limit; frame = frame.caller) {
            frames++;
        }
        StackTraceElement[] places = new StackTraceElement[frames];
        int count = 0;
        Frame frame = first;
        for (int i = 0; i < frames && frame != null; i++, frame = frame.caller) {
            StackTraceElement place = frame.location();
            if (place != null) {
                places[count++] = place;
            }
        }
        return count == frames ? places : Arrays.copyOf(places, count);
    }

    /** The first of its {@link #awaits}, if there is any. */
    public static @Nullable StackTraceElement innermostAwait(Fiber fiber) {
        for (Frame frame = fiber.frame; frame != null; frame = frame.caller) {
            StackTraceElement place = frame.location();
            if (place != null) {
                return place;
            }
        }
        return null;
    }

    /** What it is parked on, or has been woken from. */
    public static @Nullable Waiter waiter(Fiber fiber) {
        Frame frame = fiber.frame;
        return frame != null && frame.slot instanceof Waiter waiter ? waiter : null;
    }

    /** The fiber whose group, gather, race or await it works for, while that still watches it. */
    public static @Nullable Fiber parent(Fiber fiber) {
        Waiter watcher = fiber.starter() != null ? fiber.starter() : fiber.firstWaiter();
        return watcher == null ? null : watcher.parent();
    }

    /** The fiber whose cancel would reach this one: its parent, or else the first that awaits it. */
    public static @Nullable Fiber canceller(Fiber fiber) {
        Fiber parent = parent(fiber);
        return parent == null && fiber.firstWaiter() instanceof Join join ? join.fiber : parent;
    }

    public static @Nullable TaskStarter starter(Fiber fiber) {
        return fiber.starter();
    }

    public static @Nullable Object subscribing(Fiber fiber) {
        return fiber.subscribing();
    }

    /** Returns the one before. */
    @SuppressWarnings("CanIgnoreReturnValueSuggester")
    public static @Nullable Object setSubscribing(Fiber fiber, @Nullable Object await) {
        Object before = fiber.subscribing();
        fiber.details().subscribing = await;
        return before;
    }

    public static TaskTree treeOf(Fiber fiber) {
        return fiber.tree();
    }

    public static @Nullable TaskTree treeIfAny(Fiber fiber) {
        return fiber.treeIfAny();
    }

    /** Puts a new fiber in a tree, and has the starter woken once it has ended, or its loop has. */
    public static void startedBy(Fiber fiber, TaskStarter starter, TaskTree tree) {
        Fiber.Details details = fiber.details();
        details.starter = starter;
        details.tree = tree;
    }

    /**
     * Whether the running fiber must suspend and take a cancel from outside, rather than start or receive anything
     * foreign. It sees each cancel that has returned, on any thread.
     */
    public static boolean isCancelDue(Fiber running) {
        return TaskTree.isAnyCancelled() && running.isCancelDue();
    }

    public static @Nullable Object locals(Fiber fiber) {
        return fiber.locals();
    }

    public static void setLocals(Fiber fiber, @Nullable Object locals) {
        if (locals != fiber.locals()) {
            fiber.details().locals = locals;
        }
    }

    /** Its place in the order in which its loop's fibers were made. */
    public static int number(Fiber fiber) {
        return fiber.number;
    }

    /** The coroutine of a fiber that has yet to start. */
    public static @Nullable Frame root(Fiber fiber) {
        return fiber.frame;
    }

    public static boolean hasStarted(Fiber fiber) {
        return fiber.status != Completion.NEW;
    }

    public static boolean isRunning(Fiber fiber) {
        return fiber.status == Completion.RUNNING;
    }

    public static boolean isParked(Fiber fiber) {
        return fiber.status == Completion.PARKED;
    }

    /** How long ago it was made, to about a tenth of a second. */
    public static Duration age(Fiber fiber) {
        int now = (int) (fiber.scheduler.clock.now() / Scheduler.TICK_NANOS);
        return Duration.ofNanos(Integer.toUnsignedLong(now - fiber.born) * Scheduler.TICK_NANOS);
    }
}
