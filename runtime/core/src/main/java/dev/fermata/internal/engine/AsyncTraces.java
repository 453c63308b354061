package dev.fermata.internal.engine;

import java.lang.ref.WeakReference;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes stack traces show the chain of awaits. The Java stack holds only the frames that ran since the last resume, so
 * the suspended callers are spliced in below them and the runtime's own calls are taken out. A trace that no longer
 * shows the fiber's call has been spliced before, or was made elsewhere, and is left alone.
 */
public final class AsyncTraces {
    /** How many suspended callers a failure shows: the JVM's own default limit. */
    private static final int MAX_CALLERS = 1024;

    /** How many frames a cancellation or timeout shows. It is lower because a loop may hold very many at once. */
    private static final int MAX_WAITING = 128;

    private static final String INTERNAL = "dev.fermata.internal.";
    private static final String STATE_MACHINE = INTERNAL + "StateMachine";
    private static final String LAMBDA = "lambda$";

    private AsyncTraces() {}

    /** Splices a failure that was made during the running step. */
    public static void spliceIntoRunning(Throwable failure) {
        Scheduler scheduler = Scheduler.running();
        Fiber fiber = scheduler == null ? null : scheduler.currentFiber();
        if (fiber != null) {
            splice(failure, fiber, false);
        }
    }

    /**
     * Splices a failure and its causes.
     *
     * @param leftInnermost whether it came out of the fiber's innermost linked frame. It may then have been made before
     *     a suspension, with callers on the Java stack that are linked by now and must not show twice.
     */
    static void splice(Throwable failure, Fiber fiber, boolean leftInnermost) {
        Scheduler scheduler = fiber.scheduler;
        if (scheduler.host.isCancellation(failure)
                || (scheduler.lastTraced != null && scheduler.lastTraced.refersTo(failure))) {
            return;
        }
        scheduler.lastTraced = new WeakReference<>(failure);
        Frame callers = fiber.frame == null ? null : fiber.frame.caller;
        Throwable next = failure;
        // The count ends a ring of causes whose traces can't be written.
        for (int i = 0; i < MAX_WAITING && next != null && spliceOne(next, callers, leftInnermost); i++) {
            next = next.getCause();
        }
    }

    private static boolean spliceOne(Throwable failure, @Nullable Frame callers, boolean firstStepOnly) {
        StackTraceElement[] stack = failure.getStackTrace();
        int fiberCall = fiberCallIn(stack);
        if (fiberCall == stack.length) {
            return false;
        }
        List<StackTraceElement> trace = usersCalls(stack, fiberCall, firstStepOnly);
        trace.addAll(Arrays.asList(locations(callers, MAX_CALLERS)));
        for (int i = fiberCall; i < stack.length; i++) {
            if (!isHidden(stack[i])) {
                trace.add(stack[i]);
            }
        }
        failure.setStackTrace(trace.toArray(new StackTraceElement[0]));
        return true;
    }

    /** Adds the fiber's chain of awaits to a failure that another thread made for it alone. */
    public static void appendAwaits(Throwable failure, Fiber fiber) {
        List<StackTraceElement> trace = new ArrayList<>(Arrays.asList(failure.getStackTrace()));
        if (trace.size() < MAX_CALLERS) {
            trace.addAll(chainOf(fiber, null));
            failure.setStackTrace(trace.toArray(new StackTraceElement[0]));
        }
    }

    private static int fiberCallIn(StackTraceElement[] stack) {
        int index = 0;
        while (index < stack.length && !is(stack[index], INTERNAL + "engine.Fiber", "advance")) {
            index++;
        }
        return index;
    }

    /** The calls above the fiber's, without the runtime's own. */
    private static List<StackTraceElement> usersCalls(StackTraceElement[] stack, int fiberCall, boolean firstStepOnly) {
        List<StackTraceElement> calls = new ArrayList<>();
        for (int i = 0; i < fiberCall; i++) {
            if (isHidden(stack[i])) {
                continue;
            }
            boolean isStep = stack[i + 1].getClassName().equals(STATE_MACHINE)
                    && stack[i].getMethodName().startsWith(LAMBDA);
            calls.add(isStep ? underMethodName(stack[i]) : stack[i]);
            if (isStep && firstStepOnly) {
                break;
            }
        }
        return calls;
    }

    private static boolean is(StackTraceElement call, String className, String method) {
        return call.getClassName().equals(className) && call.getMethodName().equals(method);
    }

    private static boolean isHidden(StackTraceElement call) {
        return call.getClassName().startsWith(INTERNAL);
    }

    /** Shows {@code lambda$grab$0} as {@code grab}. */
    private static StackTraceElement underMethodName(StackTraceElement step) {
        String name = step.getMethodName();
        int end = name.lastIndexOf('$');
        if (!name.startsWith(LAMBDA) || end <= LAMBDA.length()) {
            return step;
        }
        return new StackTraceElement(
                step.getClassName(), name.substring(LAMBDA.length(), end), step.getFileName(), step.getLineNumber());
    }

    /** Where a suspended frame and its callers are waiting, innermost first. */
    static StackTraceElement[] waitingAt(@Nullable Frame innermost) {
        return locations(innermost, MAX_WAITING);
    }

    /** Where a fiber is waiting, beginning in the task that it awaits, if any, and so on. */
    static StackTraceElement[] waitingAtEndOfJoins(Fiber fiber) {
        ArrayDeque<Fiber> chain = new ArrayDeque<>();
        for (Fiber next = fiber; next != null && chain.size() < MAX_WAITING; next = joined(next)) {
            chain.push(next);
        }
        List<StackTraceElement> trace = new ArrayList<>();
        while (!chain.isEmpty() && trace.size() < MAX_WAITING) {
            trace.addAll(Arrays.asList(waitingAt(chain.pop().frame)));
        }
        return trace.toArray(new StackTraceElement[0]);
    }

    private static @Nullable Fiber joined(Fiber fiber) {
        return fiber.frame != null && fiber.frame.slot instanceof Join join && join.target instanceof Fiber target
                ? target
                : null;
    }

    /** A fiber's chain of awaits, innermost first. If it is running, that begins with its calls on the given thread. */
    static List<StackTraceElement> chainOf(Fiber fiber, @Nullable Thread runningOn) {
        Frame innermost = fiber.frame;
        StackTraceElement[] stack = runningOn == null ? new StackTraceElement[0] : runningOn.getStackTrace();
        int fiberCall = fiberCallIn(stack);
        if (fiberCall == stack.length || innermost == null) {
            return Arrays.asList(locations(innermost, MAX_CALLERS));
        }
        List<StackTraceElement> chain = usersCalls(stack, fiberCall, false);
        chain.addAll(Arrays.asList(locations(innermost.caller, MAX_CALLERS)));
        return chain;
    }

    private static StackTraceElement[] locations(@Nullable Frame innermost, int limit) {
        int frames = 0;
        for (Frame frame = innermost; frame != null && frames < limit; frame = frame.caller) {
            frames++;
        }
        StackTraceElement[] found = new StackTraceElement[frames];
        int count = 0;
        Frame frame = innermost;
        for (int i = 0; i < frames && frame != null; i++, frame = frame.caller) {
            StackTraceElement location = frame.location();
            if (location != null) {
                found[count++] = location;
            }
        }
        return count == frames ? found : Arrays.copyOf(found, count);
    }
}
