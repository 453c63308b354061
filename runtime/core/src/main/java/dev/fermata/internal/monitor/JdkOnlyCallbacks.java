package dev.fermata.internal.monitor;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.ref.Cleaner;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;

/**
 * Callbacks that are made of the JDK's classes alone, so that its registries don't keep a redeployed application's class loader.
 * Unregistering wouldn't do: an idle shared loop never ends, and nothing tells it of a redeployment.
 */
final class JdkOnlyCallbacks {
    private JdkOnlyCallbacks() {}

    /** Passes calls of the interface's method on to a target that only the caller keeps alive. */
    static <T> T weakly(Class<T> type, Method method, T target) throws ReflectiveOperationException {
        MethodHandles.Lookup lookup = MethodHandles.publicLookup();
        MethodHandle get = lookup.bind(new WeakReference<>(target), "get", methodType(Object.class));
        return MethodHandleProxies.asInterfaceInstance(
                type, MethodHandles.foldArguments(lookup.unreflect(method), get.asType(methodType(type))));
    }

    /** A call of a method of the JDK. The first argument is the receiver, if it has one. */
    static Runnable call(Method method, Object... arguments) throws ReflectiveOperationException {
        MethodHandle handle = MethodHandles.publicLookup().unreflect(method);
        return MethodHandleProxies.asInterfaceInstance(
                Runnable.class, MethodHandles.insertArguments(handle, 0, arguments));
    }

    /** Makes such a call once this copy of Fermata has been collected. */
    static void whenUnloaded(Method method, Object... arguments) throws ReflectiveOperationException {
        Cleaner.create().register(JdkOnlyCallbacks.class, call(method, arguments));
    }
}
