package dev.fermata.internal.loop;

import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.inspect.GeneratedCalls;
import java.util.Iterator;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Tells a task's own calls from those of other people's listeners, which run inside its step when it emits to a sink or
 * completes a future. With no context to say whose such a listener is, only the stack shows that it isn't the task's.
 */
final class ForeignListeners {
    private static final StackWalker STACK = StackWalker.getInstance();

    /** What calls a listener in Reactive Streams, Mutiny, Vert.x and {@code CompletableFuture}. */
    private static final Set<String> SIGNALS = Set.of(
            "onNext", "onItem", "onError", "onComplete", "onCompletion", "postComplete", "tryComplete", "tryFail");

    private ForeignListeners() {}

    /** Signals that come inside a subscription of the task's own, as those of a range do, don't count. */
    static boolean isUnderWayIn(Fiber running) {
        return Fibers.locals(running) != null && STACK.walk(ForeignListeners::isUnderWay);
    }

    private static boolean isUnderWay(Stream<StackWalker.StackFrame> calls) {
        boolean isSignal = false;
        for (Iterator<StackWalker.StackFrame> outwards = calls.iterator(); outwards.hasNext(); ) {
            StackWalker.StackFrame call = outwards.next();
            String owner = call.getClassName();
            String method = call.getMethodName();
            if (owner.equals(Fiber.class.getName())
                    || (method.equals("waitFor") && owner.equals(GeneratedCalls.MACHINE))) {
                break;
            }
            if (method.startsWith("subscribe")) {
                isSignal = false;
            } else if ((SIGNALS.contains(method) && !addsAListener(owner, method)) || completes(owner, method)) {
                isSignal = true;
            }
        }
        return isSignal;
    }

    /** What does so in RxJava, Guava and Netty, whose names are too common to count in any class. */
    private static boolean completes(String owner, String method) {
        return switch (method) {
            case "onSuccess" -> owner.startsWith("io.reactivex.");
            case "set", "setException", "setFuture" -> owner.startsWith("com.google.common.util.concurrent.");
            case "setSuccess", "trySuccess", "setFailure", "tryFailure" -> owner.startsWith("io.netty.");
            default -> false;
        };
    }

    /** Vert.x's {@code onComplete} adds a listener, and calls it at once if the future is done. */
    private static boolean addsAListener(String owner, String method) {
        return method.equals("onComplete") && owner.startsWith("io.vertx.");
    }
}
