package dev.fermata.internal.driver;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/** Those who want one signal of the process. The first of them gets it, and with none the handler from before is back. */
public final class SignalHandlers implements InvocationHandler {
    private static final Map<String, SignalHandlers> BY_NAME = new HashMap<>();

    private final Deque<Runnable> handlers = new ConcurrentLinkedDeque<>();
    private final Object previous;

    private SignalHandlers(String name) {
        previous = swap(name, null);
        if (List.of("HUP", "INT", "TERM").contains(name) && previous.toString().equals("SIG_IGN")) {
            throw new IllegalArgumentException(
                    "This process was started with " + name + " ignored, as nohup does, and the"
                            + " JVM then can't handle it. Start it otherwise, or use \"USR1\".");
        }
    }

    /**
     * Adds a handler, which is called on a thread of the JVM's.
     *
     * @throws IllegalArgumentException if there is no such signal, or the JVM keeps it to itself
     */
    public static synchronized void add(String name, Runnable handler, boolean first) {
        SignalHandlers all = BY_NAME.get(name);
        if (all == null) {
            all = new SignalHandlers(name);
            BY_NAME.put(name, all);
        }
        if (first) {
            all.handlers.addFirst(handler);
        } else {
            all.handlers.addLast(handler);
        }
    }

    public static synchronized void remove(String name, Runnable handler) {
        SignalHandlers all = BY_NAME.get(name);
        if (all != null && all.handlers.remove(handler) && all.handlers.isEmpty()) {
            BY_NAME.remove(name);
            all.swap(name, all.previous);
        }
    }

    /**
     * Installs a handler, or this object for null, and returns the one before. It uses reflection because javac's
     * warning about sun.misc can't be suppressed.
     */
    private Object swap(String name, @Nullable Object handler) {
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            Object next = handler != null
                    ? handler
                    : Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {handlerType}, this);
            return signal.getMethod("handle", signal, handlerType)
                    .invoke(null, signal.getConstructor(String.class).newInstance(name), next);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException(
                    "This JVM can't handle the signal \"" + name + "\". Name one such as \"HUP\" or \"USR1\", and"
                            + " run without -Xrs.",
                    e instanceof InvocationTargetException ? e.getCause() : e);
        }
    }

    @Override
    public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
            throws ReflectiveOperationException {
        if (method.getDeclaringClass() == Object.class) {
            return method.invoke(this, arguments);
        }
        Runnable first = handlers.peekFirst();
        if (first != null) {
            first.run();
        }
        return null;
    }
}
