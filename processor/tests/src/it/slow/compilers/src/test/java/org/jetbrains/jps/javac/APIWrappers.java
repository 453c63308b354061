package org.jetbrains.jps.javac;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

/** Stands in for IntelliJ's class of this name, which makes proxies and offers processors {@link #unwrap}. */
public final class APIWrappers {
    private record Forwarder(Object target) implements InvocationHandler {
        @Override
        public Object invoke(Object proxy, Method method, Object[] arguments) throws ReflectiveOperationException {
            return method.invoke(target, arguments);
        }
    }

    private APIWrappers() {}

    public static <T> T wrap(Class<T> type, T target) {
        return type.cast(Proxy.newProxyInstance(
                APIWrappers.class.getClassLoader(), new Class<?>[] {type}, new Forwarder(target)));
    }

    /** Null for anything but one of its own proxies. */
    public static <T> T unwrap(Class<? extends T> type, T wrapper) {
        return Proxy.isProxyClass(wrapper.getClass())
                        && Proxy.getInvocationHandler(wrapper) instanceof Forwarder forwarder
                ? type.cast(forwarder.target())
                : null;
    }
}
