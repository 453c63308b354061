package dev.fermata.internal.inspect;

import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.SchedulerHooks;
import dev.fermata.internal.engine.Waiter;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes stack traces show the chain of awaits. The Java stack holds only the frames that ran since the last resume, so
 * the suspended callers are spliced in below them and the runtime's own calls are taken out. A trace that no longer
 * shows the fiber's call has been spliced before, or was made elsewhere.
 *
 * <p>An exception's methods are user code. If one throws or returns nonsense, the trace stays as it is.
 */
public final class AsyncTraces {
    /** How many suspended callers a failure shows: the JVM's own default limit. */
    private static final int MAX_CALLERS = 1024;

    /** How many frames a cancellation, a timeout or parent tasks add. A loop may hold very many of those at once. */
    private static final int MAX_WAITING = 128;

    /** A tool that relocates the runtime rewrites a package's name only where it begins a string. */
    private static final String INTERNAL = "dev.fermata.internal.";

    private static final String FIBER = Fiber.class.getName();
    private static final StackTraceElement[] NONE = {};

    /** Stands between the place where a foreign failure was made and the callers that awaited it. */
    private static final StackTraceElement AWAIT = new StackTraceElement("dev.fermata.Asyncio", "await", null, -1);

    private AsyncTraces() {}

    /** Whether the class is the runtime's own, which traces leave out. */
    public static boolean isHidden(String className) {
        return className.startsWith(INTERNAL)
                || className.startsWith("dev.fermata.adapter.")
                || className.startsWith("dev.fermata.sync.")
                || className.startsWith("dev.fermata.net.");
    }

    /** Splices a failure that the fiber made, and its causes. */
    public static void splice(Throwable failure, Fiber fiber, SchedulerHooks.Origin origin) {
        try {
            Throwable next = failure;
            // The count ends a ring of causes whose traces can't be written.
            for (int i = 0; i < MAX_WAITING && next != null && spliceOne(next, fiber, origin); i++) {
                next = next.getCause();
            }
        } catch (Throwable unwritable) {
            // The failure matters more than its trace.
        }
    }

    private static boolean spliceOne(Throwable failure, Fiber fiber, SchedulerHooks.Origin origin) {
        StackTraceElement[] stack = failure.getStackTrace();
        int fiberCall = fiberCallIn(stack);
        if (fiberCall == stack.length) {
            return false;
        }
        // Callers that were on the Java stack before a suspension are linked by now, and must not show twice.
        List<StackTraceElement> trace = usersCalls(stack, fiberCall, origin == SchedulerHooks.Origin.ENDED_FRAME);
        addCallers(fiber, origin == SchedulerHooks.Origin.RESUME, trace);
        for (int i = fiberCall; i < stack.length; i++) {
            if (isUsers(stack[i])) {
                trace.add(stack[i]);
            }
        }
        failure.setStackTrace(trace.toArray(NONE));
        return true;
    }

    /**
     * Adds the fiber's callers to a failure that was made elsewhere, unless it already shows some that awaited it.
     *
     * @param handedOn whether it has come straight from the task that last awaited it, so that the chain goes on
     */
    public static void appendAwaits(Throwable failure, Fiber fiber, boolean handedOn) {
        try {
            StackTraceElement[] stack = failure.getStackTrace();
            List<StackTraceElement> trace = new ArrayList<>(Arrays.asList(stack));
            if (fiberCallIn(stack) < stack.length
                    || stack.length > MAX_CALLERS
                    || (trace.contains(AWAIT) && !handedOn)) {
                return;
            }
            List<StackTraceElement> callers = new ArrayList<>();
            addCallers(fiber, true, callers);
            if (!callers.isEmpty() && Collections.indexOfSubList(trace, callers) < 0) {
                trace.add(AWAIT);
                trace.addAll(callers);
                failure.setStackTrace(trace.toArray(NONE));
            }
        } catch (Throwable unwritable) {
            // The failure matters more than its trace.
        }
    }

    private static void addCallers(Fiber fiber, boolean withInnermost, List<StackTraceElement> trace) {
        Collections.addAll(trace, Fibers.awaits(fiber, withInnermost, MAX_CALLERS));
        int limit = trace.size() + MAX_WAITING;
        Fiber parent = Fibers.parent(fiber);
        for (int i = 0; i < MAX_WAITING && parent != null; i++, parent = Fibers.parent(parent)) {
            Collections.addAll(trace, Fibers.awaits(parent, true, limit - trace.size()));
        }
    }

    private static int fiberCallIn(StackTraceElement[] stack) {
        int index = 0;
        while (index < stack.length && !stack[index].getClassName().equals(FIBER)) {
            index++;
        }
        return index;
    }

    /** The calls above the fiber's, without the runtime's own. */
    private static List<StackTraceElement> usersCalls(StackTraceElement[] stack, int fiberCall, boolean firstStepOnly) {
        List<StackTraceElement> calls = new ArrayList<>();
        for (int i = 0; i < fiberCall; i++) {
            String usersMethod = GeneratedCalls.methodOfStep(stack[i], stack[i + 1]);
            if (isUsers(stack[i])) {
                calls.add(usersMethod == null ? stack[i] : renamed(stack[i], usersMethod));
            }
            if (usersMethod != null && firstStepOnly) {
                break;
            }
        }
        return calls;
    }

    private static boolean isUsers(StackTraceElement call) {
        return !isHidden(call.getClassName()) && !GeneratedCalls.isScaffolding(call);
    }

    private static StackTraceElement renamed(StackTraceElement call, String method) {
        return new StackTraceElement(call.getClassName(), method, call.getFileName(), call.getLineNumber());
    }

    /** Where a fiber's frames are waiting, innermost first. */
    public static StackTraceElement[] waitingAt(Fiber fiber) {
        return Fibers.awaits(fiber, true, MAX_WAITING);
    }

    /** Where a fiber is waiting, beginning in a task that it waits for, if any, and so on. */
    public static StackTraceElement[] stuckAt(Fiber fiber) {
        Deque<Fiber> chain = new ArrayDeque<>();
        for (Fiber next = fiber; next != null && chain.size() < MAX_WAITING; next = awaitedBy(next)) {
            chain.push(next);
        }
        List<StackTraceElement> trace = new ArrayList<>();
        chain.forEach(link -> Collections.addAll(trace, Fibers.awaits(link, true, MAX_WAITING - trace.size())));
        return trace.toArray(NONE);
    }

    private static @Nullable Fiber awaitedBy(Fiber fiber) {
        Waiter waiter = Fibers.waiter(fiber);
        return waiter != null && waiter.awaited() instanceof Fiber awaited ? awaited : null;
    }

    /** A fiber's chain of awaits, innermost first. If it is running, that begins with its calls on the given thread. */
    static List<StackTraceElement> chainOf(Fiber fiber, @Nullable Thread runningOn) {
        StackTraceElement[] stack = runningOn == null ? NONE : runningOn.getStackTrace();
        int fiberCall = fiberCallIn(stack);
        boolean inStep = fiberCall < stack.length;
        List<StackTraceElement> chain = inStep ? usersCalls(stack, fiberCall, false) : new ArrayList<>();
        Collections.addAll(chain, Fibers.awaits(fiber, !inStep, MAX_CALLERS));
        return chain;
    }
}
