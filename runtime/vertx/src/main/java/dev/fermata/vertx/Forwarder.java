package dev.fermata.vertx;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Stands in for an object of Vert.x's. It is a proxy, since the interfaces have other methods in each version. */
abstract class Forwarder<T> implements InvocationHandler {
    private static final Object[] NO_ARGUMENTS = {};

    private static final ClassValue<Class<?>[]> INTERFACES = new ClassValue<>() {
        @Override
        protected Class<?>[] computeValue(Class<?> type) {
            return interfacesOf(type).toArray(Class<?>[]::new);
        }
    };

    final T target;

    Forwarder(T target) {
        this.target = target;
    }

    /** All of the type's that this module may call. */
    static Set<Class<?>> interfacesOf(Class<?> type) {
        Set<Class<?>> found = new LinkedHashSet<>();
        if (type.isInterface()
                && Modifier.isPublic(type.getModifiers())
                && type.getModule().isExported(type.getPackageName())) {
            found.add(type);
        }
        for (Class<?> extended : type.getInterfaces()) {
            found.addAll(interfacesOf(extended));
        }
        if (type.getSuperclass() != null) {
            found.addAll(interfacesOf(type.getSuperclass()));
        }
        return found;
    }

    /** What answers for the value, if that is a proxy. */
    static @Nullable InvocationHandler behind(@Nullable Object value) {
        return value instanceof Proxy ? Proxy.getInvocationHandler(value) : null;
    }

    /** Answers a call, mostly with {@link #forward}. */
    abstract @Nullable Object answer(Object proxy, Method method, Object[] arguments) throws Throwable;

    @SuppressWarnings("unchecked") // It has the target's interfaces.
    final T newProxy() {
        Class<?> type = target.getClass();
        return (T) Proxy.newProxyInstance(type.getClassLoader(), INTERFACES.get(type), this);
    }

    @Override
    public final @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments) throws Throwable {
        if (arguments != null && method.getName().equals("equals") && arguments[0] == proxy) {
            return true;
        }
        return answer(proxy, method, arguments == null ? NO_ARGUMENTS : arguments);
    }

    /** A fluent method returns the proxy. */
    final @Nullable Object forward(Object proxy, Method method, Object[] arguments) throws Throwable {
        try {
            Object result = method.invoke(target, arguments);
            return result == target ? proxy : result;
        } catch (InvocationTargetException thrown) {
            throw thrown.getCause();
        }
    }
}
