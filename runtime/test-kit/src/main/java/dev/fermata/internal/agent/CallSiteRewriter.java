package dev.fermata.internal.agent;

import dev.fermata.internal.takeover.CallSites;
import dev.fermata.internal.takeover.UnseededRandoms;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.Handle;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/** Sends a class's calls for the time and for random numbers through {@link CallSites}, and guards its loops. */
final class CallSiteRewriter extends ClassVisitor {
    /** A library's class that has none of these names needs no closer look. */
    static final List<String> CLUES = List.of(
            "nanoTime",
            "currentTimeMillis",
            "java/util/Date",
            "java/util/Calendar",
            "java/util/Random",
            "java/util/concurrent/ThreadLocalRandom",
            "random",
            "randomUUID",
            "shuffle");

    private static final String CALL_SITES = Type.getInternalName(CallSites.class);
    private static final String RANDOM = "java/util/Random";
    private static final String TAKES_RANDOM = "(Ljava/lang/Object;Ljava/lang/String;)V";
    private static final Set<String> RANDOM_TYPES = Set.of("Ljava/util/Random;", "Ljava/util/random/RandomGenerator;");

    boolean changed;

    private final String className;
    private final boolean isUsersOwn;

    CallSiteRewriter(ClassVisitor next, String className, boolean isUsersOwn) {
        super(Opcodes.ASM9, next);
        this.className = className;
        this.isUsersOwn = isUsersOwn;
    }

    @Override
    public MethodVisitor visitMethod(int access, String name, String descriptor, String signature, String[] thrown) {
        return new Code(super.visitMethod(access, name, descriptor, signature, thrown));
    }

    private final class Code extends MethodVisitor {
        private final Set<Label> passed = new HashSet<>();

        /** Whether a constructor of {@code Random} would be that of a {@code new}, and not a subclass's {@code super()}. */
        private boolean afterNew;

        /** Whether the last thing that it did was {@code new Random()}. */
        private boolean madeUnseeded;

        Code(MethodVisitor next) {
            super(Opcodes.ASM9, next);
        }

        private void call(String name, String descriptor) {
            changed = true;
            super.visitMethodInsn(Opcodes.INVOKESTATIC, CALL_SITES, name, descriptor, false);
        }

        @Override
        public void visitTypeInsn(int opcode, String type) {
            afterNew = opcode == Opcodes.NEW && type.equals(RANDOM);
            super.visitTypeInsn(opcode, type);
        }

        @Override
        public void visitVarInsn(int opcode, int slot) {
            afterNew = false;
            madeUnseeded = false;
            super.visitVarInsn(opcode, slot);
        }

        @Override
        public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
            madeUnseeded = false;
            switch (owner + "." + name + descriptor) {
                case "java/lang/System.nanoTime()J", "java/lang/System.currentTimeMillis()J" -> {
                    call(name, descriptor);
                    return;
                }
                case "java/util/Date.<init>()V" -> {
                    call("currentTimeMillis", "()J");
                    super.visitMethodInsn(opcode, owner, name, "(J)V", false);
                    return;
                }
                case "java/util/Random.setSeed(J)V" -> {
                    if (opcode == Opcodes.INVOKEVIRTUAL) {
                        call(name, "(Ljava/util/Random;J)V");
                        return;
                    }
                }
                case "java/util/function/LongSupplier.getAsLong()J" -> {
                    if (isUsersOwn) {
                        call(name, "(Ljava/util/function/LongSupplier;)J");
                        return;
                    }
                }
                case "java/lang/Math.random()D",
                        "java/lang/StrictMath.random()D",
                        "java/util/UUID.randomUUID()Ljava/util/UUID;",
                        "java/util/Collections.shuffle(Ljava/util/List;)V",
                        "java/util/concurrent/ThreadLocalRandom.current()Ljava/util/concurrent/ThreadLocalRandom;" -> {
                    super.visitLdcInsn(className);
                    call("drawsNext", "(Ljava/lang/String;)V");
                }
                case "java/lang/Thread.sleep(J)V",
                        "java/lang/Thread.sleep(JI)V",
                        "java/lang/Thread.sleep(Ljava/time/Duration;)V" -> call("sleeps", "()V");
                case "java/util/Random.<init>()V" -> madeUnseeded = afterNew;
                default -> {}
            }
            super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
            if (madeUnseeded) {
                passRandom("madeRandom", className);
            } else if (owner.equals("java/util/Calendar") && name.equals("getInstance")) {
                call("setToNow", "(Ljava/util/Calendar;)Ljava/util/Calendar;");
            }
        }

        private void passRandom(String method, String detail) {
            super.visitInsn(Opcodes.DUP);
            super.visitLdcInsn(detail);
            call(method, TAKES_RANDOM);
        }

        @Override
        public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
            super.visitFieldInsn(opcode, owner, name, descriptor);
            if (RANDOM_TYPES.contains(descriptor)) {
                String field = owner + "." + name;
                if (opcode == Opcodes.GETFIELD || opcode == Opcodes.GETSTATIC) {
                    passRandom("readRandom", field);
                } else {
                    UnseededRandoms.noteAssignment(field, madeUnseeded ? className : null);
                }
            }
            madeUnseeded = false;
        }

        @Override
        public void visitInvokeDynamicInsn(String name, String descriptor, Handle bootstrap, Object... arguments) {
            Object[] used = arguments;
            // A serializable lambda, which has another bootstrap, is looked up by the name of its target.
            if (bootstrap.getName().equals("metafactory") && arguments[1] instanceof Handle target) {
                used = arguments.clone();
                used[1] = inPlaceOf(target);
            }
            super.visitInvokeDynamicInsn(name, descriptor, bootstrap, used);
        }

        private Handle inPlaceOf(Handle target) {
            return switch (target.getOwner() + "." + target.getName() + target.getDesc()) {
                case "java/lang/System.nanoTime()J", "java/lang/System.currentTimeMillis()J" ->
                    reference(target.getName(), "()J");
                case "java/util/Date.<init>()V" -> reference("newDate", "()Ljava/util/Date;");
                case "java/util/Random.<init>()V" -> reference("newRandom", "()Ljava/util/Random;");
                default -> target;
            };
        }

        private Handle reference(String name, String descriptor) {
            changed = true;
            return new Handle(Opcodes.H_INVOKESTATIC, CALL_SITES, name, descriptor, false);
        }

        @Override
        public void visitLabel(Label label) {
            passed.add(label);
            super.visitLabel(label);
        }

        @Override
        public void visitFrame(int type, int localCount, Object[] locals, int stackCount, Object[] stack) {
            // Branches meet here, and another may bring a seeded one.
            madeUnseeded = false;
            super.visitFrame(type, localCount, locals, stackCount, stack);
        }

        @Override
        public void visitJumpInsn(int opcode, Label target) {
            if (isUsersOwn && passed.contains(target)) {
                call("loops", "()V");
            }
            super.visitJumpInsn(opcode, target);
        }

        @Override
        public void visitMaxs(int stack, int locals) {
            super.visitMaxs(stack + 2, locals);
        }
    }
}
