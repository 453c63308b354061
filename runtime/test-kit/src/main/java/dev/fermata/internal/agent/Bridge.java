package dev.fermata.internal.agent;

import dev.fermata.internal.takeover.EntryHook;
import dev.fermata.internal.takeover.Takeover;
import java.lang.instrument.Instrumentation;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** A class inside the JDK, with two fields through which the JDK's methods reach the kit, which they can't see. */
final class Bridge {
    static final String IS_ACTIVE = "isActive";
    static final String HANDLER = "handler";

    private Bridge() {}

    /** Returns its internal name. */
    static String define(Instrumentation jvm, List<EntryHook> hooks) throws ReflectiveOperationException {
        // This package has only interfaces, so to open it shows nothing. Each copy of the kit needs a class of its own.
        String name = "java/util/function/FermataBridge" + System.identityHashCode(hooks);
        Map<String, Set<Module>> opens = Map.of("java.util.function", Set.of(Bridge.class.getModule()));
        jvm.redefineModule(Object.class.getModule(), Set.of(), Map.of(), opens, Set.of(), Map.of());

        ClassWriter writer = new ClassWriter(0);
        writer.visit(Opcodes.V17, Opcodes.ACC_PUBLIC | Opcodes.ACC_FINAL, name, null, "java/lang/Object", null);
        int access = Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC | Opcodes.ACC_VOLATILE;
        writer.visitField(access, IS_ACTIVE, Type.getDescriptor(BooleanSupplier.class), null, null);
        writer.visitField(access, HANDLER, Type.getDescriptor(BiFunction.class), null, null);
        Class<?> bridge = MethodHandles.privateLookupIn(Function.class, MethodHandles.lookup())
                .defineClass(writer.toByteArray());

        BooleanSupplier isActive = () -> Takeover.current() != null;
        BiFunction<Integer, Object[], @Nullable Object> handler =
                (hook, values) -> hooks.get(hook).handle(values);
        // What it needs is loaded now, since a hook may be reached in the middle of loading a class.
        var unused = isActive.getAsBoolean();
        bridge.getField(IS_ACTIVE).set(null, isActive);
        bridge.getField(HANDLER).set(null, handler);
        return name;
    }
}
