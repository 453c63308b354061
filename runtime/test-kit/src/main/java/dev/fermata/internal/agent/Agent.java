package dev.fermata.internal.agent;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fermata.Loop;
import dev.fermata.internal.takeover.EntryHook;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.instrument.Instrumentation;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import net.bytebuddy.agent.ByteBuddyAgent;
import org.jspecify.annotations.Nullable;

/** Attaches once to this JVM, as Mockito does, and has its classes rewritten from then on. */
public final class Agent {
    @SuppressWarnings("NonFinalStaticField")
    private static volatile boolean installed;

    /** To try again would cost each test a second. */
    @SuppressWarnings("NonFinalStaticField")
    private static @Nullable Throwable refusal;

    private Agent() {}

    /** Throws with advice if the JVM refuses. */
    public static void install() {
        if (!installed) {
            installOnce();
        }
    }

    private static synchronized void installOnce() {
        if (installed) {
            return;
        }
        Instrumentation jvm = attach();
        List<EntryHook> hooks = EntryHook.all();
        Transformer transformer;
        try {
            transformer = new Transformer(jvm, Bridge.define(jvm, hooks), hooks);
        } catch (ReflectiveOperationException e) {
            throw cannotRewrite(e);
        }
        Class<?>[] loaded = LoadedClasses.toRewrite(jvm, transformer);
        try {
            jvm.retransformClasses(loaded);
            transformer.checkHooks();
        } catch (Exception | LinkageError e) {
            jvm.removeTransformer(transformer);
            throw cannotRewrite(e);
        }
        installed = true;
    }

    private static IllegalStateException cannotRewrite(Throwable cause) {
        return new IllegalStateException(
                "fermata-test can't rewrite this JVM's classes, so virtual time would miss their clocks and timers."
                        + " Use a JDK that this release supports, or @AsyncTest(realTime = true).",
                cause);
    }

    /** Lets the kit use the runtime's internal packages, when only the runtime is on the module path. */
    public static void exportRuntime() {
        Module runtime = Loop.class.getModule();
        Module kit = Agent.class.getModule();
        Map<String, Set<Module>> exports = new HashMap<>();
        if (runtime.isNamed() && !kit.isNamed()) {
            for (var export : runtime.getDescriptor().exports()) {
                if (!runtime.isExported(export.source(), kit)) {
                    exports.put(export.source(), Set.of(kit));
                }
            }
        }
        if (!exports.isEmpty()) {
            attach().redefineModule(runtime, Set.of(), exports, Map.of(), Set.of(), Map.of());
        }
    }

    @SuppressWarnings("StaticAssignmentOfThrowable") // It is only the cause of each new failure.
    private static synchronized Instrumentation attach() {
        if (refusal == null) {
            try {
                return attachAndPassOnWarning();
            } catch (IllegalStateException | LinkageError e) {
                refusal = e;
            }
        }
        throw new IllegalStateException(
                "fermata-test can't attach its agent to this JVM, so virtual time would miss clocks and timers."
                        + " Start the JVM with -javaagent:<the path of byte-buddy-agent.jar>, or use a full JDK"
                        + " with -XX:+EnableDynamicAgentLoading.",
                refusal);
    }

    /**
     * The JDK prints its warning on a thread that has no class loader. Surefire's {@code System.err} throws there, which
     * fails the attach, so this thread prints it.
     */
    private static Instrumentation attachAndPassOnWarning() {
        PrintStream usual = System.err;
        ByteArrayOutputStream warning = new ByteArrayOutputStream();
        System.setErr(new PrintStream(warning, true, UTF_8));
        try {
            return ByteBuddyAgent.install();
        } finally {
            System.setErr(usual);
            if (warning.size() > 0) {
                usual.print(warning.toString(UTF_8));
            }
        }
    }
}
