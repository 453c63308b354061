package dev.fermata.processor.javac;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.util.List;
import java.util.stream.Stream;

/** Exports javac's packages to the processor, so that users need no {@code --add-exports}. */
final class Access {
    private static final int TRUSTED = -1;

    private Access() {}

    /** Must run before any class that names javac's internals is loaded. */
    static void open(Module compiler) throws ReflectiveOperationException {
        Module own = Access.class.getModule();
        List<String> closed = Stream.of("api", "code", "comp", "parser", "processing", "tree", "util")
                .map(name -> "com.sun.tools.javac." + name)
                .filter(name -> !compiler.isExported(name, own))
                .toList();
        if (closed.isEmpty()) {
            return;
        }
        MethodHandle export = trustedLookup()
                .findVirtual(
                        Module.class, "implAddExports", MethodType.methodType(void.class, String.class, Module.class));
        for (String name : closed) {
            try {
                export.invoke(compiler, name, own);
            } catch (Throwable e) {
                throw new ReflectiveOperationException(e);
            }
        }
    }

    /** The value of a private field of one of javac's objects. */
    static Object read(Object owner, String field) throws ReflectiveOperationException {
        return trustedLookup()
                .unreflectVarHandle(owner.getClass().getDeclaredField(field))
                .get(owner);
    }

    /** Goes through ReflectionFactory, which unlike Unsafe makes no JDK print a warning. */
    private static MethodHandles.Lookup trustedLookup() throws ReflectiveOperationException {
        Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
        Constructor<?> hidden = MethodHandles.Lookup.class.getDeclaredConstructor(Class.class, Class.class, int.class);
        Constructor<?> callable = (Constructor<?>) factory.getMethod(
                        "newConstructorForSerialization", Class.class, Constructor.class)
                .invoke(factory.getMethod("getReflectionFactory").invoke(null), MethodHandles.Lookup.class, hidden);
        return (MethodHandles.Lookup) callable.newInstance(Object.class, null, TRUSTED);
    }
}
