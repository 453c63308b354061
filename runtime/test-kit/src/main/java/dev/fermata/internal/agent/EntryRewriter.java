package dev.fermata.internal.agent;

import dev.fermata.internal.takeover.EntryHook;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.FieldVisitor;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;
import org.jspecify.annotations.Nullable;

/** Starts each hooked method with {@code if (isActive && (answer = handler(...)) != null) return answer}. */
final class EntryRewriter extends ClassVisitor {
    private static final String OBJECT = "java/lang/Object";

    private record Field(String name, Type type) {}

    private final String owner;
    private final String bridge;
    private final List<EntryHook> hooks;
    private final List<Field> fields = new ArrayList<>();

    EntryRewriter(ClassVisitor next, String owner, String bridge, List<EntryHook> hooks) {
        super(Opcodes.ASM9, next);
        this.owner = owner;
        this.bridge = bridge;
        this.hooks = hooks;
    }

    @Override
    public FieldVisitor visitField(int access, String name, String descriptor, String signature, Object value) {
        if ((access & Opcodes.ACC_STATIC) == 0) {
            fields.add(new Field(name, Type.getType(descriptor)));
        }
        return super.visitField(access, name, descriptor, signature, value);
    }

    @Override
    public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
        MethodVisitor next = super.visitMethod(access, name, descriptor, signature, thrown);
        for (int i = 0; i < hooks.size() && (access & Opcodes.ACC_BRIDGE) == 0; i++) {
            if (hooks.get(i).matches(owner, name + descriptor)) {
                return new Prologue(next, i, (access & Opcodes.ACC_STATIC) != 0, Type.getMethodType(descriptor));
            }
        }
        return next;
    }

    private final class Prologue extends MethodVisitor {
        private static final int STACK = 7;

        private final int hook;
        private final boolean isStatic;
        private final Type method;

        Prologue(MethodVisitor next, int hook, boolean isStatic, Type method) {
            super(Opcodes.ASM9, next);
            this.hook = hook;
            this.isStatic = isStatic;
            this.method = method;
        }

        @Override
        public void visitCode() {
            super.visitCode();
            Label declined = new Label();
            Label original = new Label();
            visitFieldInsn(Opcodes.GETSTATIC, bridge, Bridge.IS_ACTIVE, Type.getDescriptor(BooleanSupplier.class));
            visitMethodInsn(Opcodes.INVOKEINTERFACE, "java/util/function/BooleanSupplier", "getAsBoolean", "()Z", true);
            visitJumpInsn(Opcodes.IFEQ, original);
            visitFieldInsn(Opcodes.GETSTATIC, bridge, Bridge.HANDLER, Type.getDescriptor(BiFunction.class));
            visitIntInsn(Opcodes.SIPUSH, hook);
            box(Type.INT_TYPE);
            pushValues();
            String apply = "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;";
            visitMethodInsn(Opcodes.INVOKEINTERFACE, "java/util/function/BiFunction", "apply", apply, true);
            visitInsn(Opcodes.DUP);
            visitJumpInsn(Opcodes.IFNULL, declined);
            returnAs(method.getReturnType());
            visitLabel(declined);
            visitFrame(Opcodes.F_SAME1, 0, null, 1, new Object[] {OBJECT});
            visitInsn(Opcodes.POP);
            visitLabel(original);
            visitFrame(Opcodes.F_SAME, 0, null, 0, null);
            // The method may start with a frame of its own, and two can't share a place.
            visitInsn(Opcodes.NOP);
        }

        private void pushValues() {
            Type[] parameters = method.getArgumentTypes();
            List<Field> passed = hooks.get(hook).passesFields() ? fields : List.of();
            visitIntInsn(Opcodes.SIPUSH, 1 + parameters.length + passed.size());
            visitTypeInsn(Opcodes.ANEWARRAY, OBJECT);
            int slot = 0;
            if (!isStatic) {
                store(0, Type.getObjectType(owner), slot++, null);
            }
            int index = 1;
            for (Type parameter : parameters) {
                store(index++, parameter, slot, null);
                slot += parameter.getSize();
            }
            for (Field field : passed) {
                store(index++, Type.getObjectType(owner), 0, field);
            }
        }

        /** Puts a local variable in the array, or else that field of it. */
        private void store(int index, Type type, int slot, @Nullable Field field) {
            visitInsn(Opcodes.DUP);
            visitIntInsn(Opcodes.SIPUSH, index);
            visitVarInsn(type.getOpcode(Opcodes.ILOAD), slot);
            if (field != null) {
                visitFieldInsn(
                        Opcodes.GETFIELD, owner, field.name(), field.type().getDescriptor());
            }
            box(field == null ? type : field.type());
            visitInsn(Opcodes.AASTORE);
        }

        private void box(Type type) {
            if (type.getSort() < Type.ARRAY) {
                Type box = boxOf(type);
                visitMethodInsn(
                        Opcodes.INVOKESTATIC,
                        box.getInternalName(),
                        "valueOf",
                        Type.getMethodDescriptor(box, type),
                        false);
            }
        }

        private void returnAs(Type type) {
            if (type.getSort() >= Type.ARRAY) {
                visitTypeInsn(Opcodes.CHECKCAST, type.getInternalName());
            } else if (type.getSort() != Type.VOID) {
                String box = boxOf(type).getInternalName();
                visitTypeInsn(Opcodes.CHECKCAST, box);
                visitMethodInsn(
                        Opcodes.INVOKEVIRTUAL,
                        box,
                        type.getClassName() + "Value",
                        Type.getMethodDescriptor(type),
                        false);
            }
            visitInsn(type.getOpcode(Opcodes.IRETURN));
        }

        @Override
        public void visitMaxs(int stack, int locals) {
            super.visitMaxs(Math.max(stack, STACK), locals);
        }
    }

    private static Type boxOf(Type primitive) {
        return Type.getType(
                switch (primitive.getSort()) {
                    case Type.BOOLEAN -> Boolean.class;
                    case Type.INT -> Integer.class;
                    case Type.LONG -> Long.class;
                    case Type.FLOAT -> Float.class;
                    case Type.DOUBLE -> Double.class;
                    default -> throw new IllegalArgumentException("No hooked method has a " + primitive);
                });
    }
}
