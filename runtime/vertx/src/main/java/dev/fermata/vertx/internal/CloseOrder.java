package dev.fermata.vertx.internal;

import static java.util.Objects.requireNonNullElse;

import io.vertx.core.Closeable;
import io.vertx.core.Promise;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/**
 * Keeps a verticle's clients open until its tasks have cleaned up. Vert.x starts all close hooks at once and has no way to
 * order them. It lists them with {@code keySet()} only as it closes, so this gives it maps that list a client's hook as one
 * that waits. Servers, timers and consumers still close at once, or they would go on starting tasks.
 */
final class CloseOrder {
    private final Class<?> closeFutureType;
    private final CompletableFuture<?> tasksEnded;

    private CloseOrder(Class<?> closeFutureType, CompletableFuture<?> tasksEnded) {
        this.closeFutureType = closeFutureType;
        this.tasksEnded = tasksEnded;
    }

    /** Does nothing where the fields can't be reached, as on the module path. */
    static void closeClientsAfter(CompletableFuture<?> tasksEnded, Object closeFuture) {
        CloseOrder order = new CloseOrder(closeFuture.getClass(), tasksEnded);
        for (Field field : closeFuture.getClass().getDeclaredFields()) {
            // Vert.x 5 has the first, and 4.5 keeps its clients in the second.
            boolean isWeak = field.getName().equals("weakHooks");
            if ((field.getName().equals("children") || isWeak)
                    && field.getType() == Map.class
                    && field.trySetAccessible()) {
                replace(field, closeFuture, isWeak ? order.new WeakHooks() : order.new Hooks());
            }
        }
    }

    private static void replace(Field field, Object closeFuture, Map<Object, Object> hooks) {
        // Vert.x guards the field with this lock.
        synchronized (closeFuture) {
            try {
                if (field.get(closeFuture) instanceof Map<?, ?> earlier) {
                    hooks.putAll(earlier);
                }
                field.set(closeFuture, hooks);
            } catch (IllegalAccessException madeAccessible) {
                throw new LinkageError(field.toString(), madeAccessible);
            }
        }
    }

    private Set<Object> ordered(Set<Object> hooks) {
        return hooks.stream().map(hook -> isClient(hook) ? waiting(hook) : hook).collect(Collectors.toSet());
    }

    /** Some versions register a client or a pool as a nested close future. */
    private boolean isClient(Object hook) {
        String name = resourceOf(hook).getClass().getName();
        return closeFutureType.isInstance(hook) || name.contains("Client") || name.contains("Pool");
    }

    /** Vert.x 5.2 has one class of hook for clients and servers. */
    private static Object resourceOf(Object hook) {
        if (!hook.getClass().getName().equals("io.vertx.core.impl.ResourceHook")) {
            return hook;
        }
        try {
            return requireNonNullElse(hook.getClass().getMethod("get").invoke(hook), hook);
        } catch (ReflectiveOperationException otherVersion) {
            return hook;
        }
    }

    /** A proxy, since {@code close} has another parameter type in each major version. */
    @SuppressWarnings("FutureReturnValueIgnored") // A failure goes to the promise.
    private Object waiting(Object hook) {
        InvocationHandler handler = (proxy, method, arguments) -> {
            if (!method.getName().equals("close")) {
                return method.invoke(hook, arguments);
            }
            tasksEnded.thenRun(() -> close(method, hook, (Promise<?>) arguments[0]));
            return null;
        };
        return Proxy.newProxyInstance(Closeable.class.getClassLoader(), new Class<?>[] {Closeable.class}, handler);
    }

    private static void close(Method close, Object hook, Promise<?> closed) {
        try {
            close.invoke(hook, closed);
        } catch (ReflectiveOperationException failure) {
            closed.tryFail(failure instanceof InvocationTargetException ? failure.getCause() : failure);
        }
    }

    @SuppressWarnings("serial") // It is never serialized.
    private final class Hooks extends HashMap<Object, Object> {
        @Override
        public Set<Object> keySet() {
            return ordered(super.keySet());
        }
    }

    private final class WeakHooks extends WeakHashMap<Object, Object> {
        @Override
        public Set<Object> keySet() {
            return ordered(super.keySet());
        }
    }
}
