package dev.fermata.internal.agent;

import dev.fermata.internal.takeover.CallSites;
import dev.fermata.internal.takeover.EntryHook;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Opcodes;
import org.jspecify.annotations.Nullable;

/** Picks the rewriters for a class. It adds no member, so the JVM also takes the result for one that is loaded. */
final class Transformer implements ClassFileTransformer {
    private static final int VERSION_BYTE = 7;
    private static final int UTF8 = 1;

    private final Instrumentation jvm;
    private final String bridge;
    private final List<EntryHook> hooks;
    private final Set<String> hooked = new HashSet<>();
    private volatile @Nullable RuntimeException hookFailure;

    Transformer(Instrumentation jvm, String bridge, List<EntryHook> hooks) {
        this.jvm = jvm;
        this.bridge = bridge;
        this.hooks = hooks;
        hooks.forEach(hook -> hooked.add(hook.owner()));
    }

    boolean isHooked(String internalName) {
        return hooked.contains(internalName);
    }

    /** The JVM drops what a transformer throws. */
    void checkHooks() {
        RuntimeException failure = hookFailure;
        if (failure != null) {
            throw failure;
        }
    }

    @Override
    public byte @Nullable [] transform(
            Module module,
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> redefined,
            @Nullable ProtectionDomain domain,
            byte[] original) {
        if (name == null) {
            return null;
        }
        Origin origin = Origin.of(name, loader, domain);
        byte[] rewritten = origin == Origin.EXEMPT ? null : withCallSites(name, origin, original);
        if (rewritten != null && !linkToKit(module, loader)) {
            rewritten = null;
        }
        return isHooked(name) ? withHooks(name, rewritten == null ? original : rewritten) : rewritten;
    }

    /** Returns null if there is nothing to change. */
    byte @Nullable [] withCallSites(String name, Origin origin, byte[] original) {
        ClassReader reader = read(original);
        if (origin != Origin.USER && !hasClue(reader, original)) {
            return null;
        }
        ClassWriter writer = new ClassWriter(reader, 0);
        CallSiteRewriter rewriter = new CallSiteRewriter(writer, name, origin == Origin.USER);
        reader.accept(rewriter, 0);
        return rewriter.changed ? write(writer, original) : null;
    }

    private byte @Nullable [] withHooks(String name, byte[] original) {
        try {
            ClassReader reader = read(original);
            ClassWriter writer = new ClassWriter(reader, 0);
            reader.accept(new EntryRewriter(writer, name, bridge, hooks), 0);
            return write(writer, original);
        } catch (RuntimeException e) {
            hookFailure = e;
            return null;
        }
    }

    /** Hides the version, since ASM refuses one that is newer than itself, although the format rarely changes. */
    private static ClassReader read(byte[] original) {
        byte[] copy = original.clone();
        copy[VERSION_BYTE] = (byte) Math.min(copy[VERSION_BYTE], Opcodes.V17);
        return new ClassReader(copy);
    }

    private static byte[] write(ClassWriter writer, byte[] original) {
        byte[] written = writer.toByteArray();
        written[VERSION_BYTE] = original[VERSION_BYTE];
        return written;
    }

    private static boolean hasClue(ClassReader reader, byte[] bytes) {
        for (int i = 1; i < reader.getItemCount(); i++) {
            int item = reader.getItem(i);
            if (item > 0 && bytes[item - 1] == UTF8 && isClue(bytes, item + 2, reader.readUnsignedShort(item))) {
                return true;
            }
        }
        return false;
    }

    private static boolean isClue(byte[] bytes, int start, int length) {
        for (String clue : CallSiteRewriter.CLUES) {
            int same = 0;
            while (clue.length() == length && same < length && bytes[start + same] == clue.charAt(same)) {
                same++;
            }
            if (same == clue.length()) {
                return true;
            }
        }
        return false;
    }

    /** Returns false if the loader's classes can't call this copy of the kit. */
    private boolean linkToKit(Module module, @Nullable ClassLoader loader) {
        try {
            if (Class.forName(CallSites.class.getName(), false, loader) != CallSites.class) {
                return false;
            }
        } catch (ClassNotFoundException | LinkageError e) {
            return false;
        }
        Module kit = CallSites.class.getModule();
        kit.addExports(CallSites.class.getPackageName(), module);
        if (!module.canRead(kit)) {
            jvm.redefineModule(module, Set.of(kit), Map.of(), Map.of(), Set.of(), Map.of());
        }
        return true;
    }
}
