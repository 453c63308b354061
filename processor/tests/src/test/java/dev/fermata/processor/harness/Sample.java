package dev.fermata.processor.harness;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.testing.compile.Compilation;
import com.google.testing.compile.Compiler;
import com.google.testing.compile.JavaFileObjects;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A class with an async {@code probe()} must {@code say} the same as plain blocking Java, as
 * rewritten in place, and as its readable source built without the processor, whether or not its awaits suspend.
 */
public final class Sample {
    private static final String TEMPLATE = """
            import static dev.fermata.Asyncio.*;
            import static dev.fermata.processor.fixture.Boxes.*;
            import dev.fermata.*;
            import dev.fermata.processor.fixture.Box;
            import dev.fermata.annotations.Async;
            import java.io.*;
            import java.util.*;
            import java.util.function.*;

            class Sample {
            MEMBERS
              static final StringBuilder TRACE = new StringBuilder();
              static boolean suspends;

              static void say(Object text) { TRACE.append(text).append('\\n'); }
              static <T> T now(String label, T value) { say(label); return value; }

              @Async static <T> Coroutine<T> later(T value) {
                if (suspends) await(Asyncio.sleep(0));
                return result(value);
              }
              @Async static <T> Coroutine<T> later(String label, T value) { return result(now(label, await(later(value)))); }
              @Async static <T> Coroutine<T> failing(RuntimeException e) { throw await(later(e)); }

              static String trace() throws Throwable {
                try { run(probe()); } catch (RuntimeException e) { say("threw " + e.getClass()); }
                return TRACE.toString();
              }
              static String traceSuspending() throws Throwable { suspends = true; return trace(); }
            }
            """;

    private Sample() {}

    /** Checks these statements, as the body of {@code probe()}. */
    public static void assertSameAsBlocking(String statements) {
        assertSameAsBlocking("", statements);
    }

    /** Checks these statements, in a class with these other members. */
    public static void assertSameAsBlocking(String members, String statements) {
        String source = TEMPLATE.replace(
                "MEMBERS",
                members.indent(2) + "  @Async static Coroutine<Void> probe() throws Exception {\n"
                        + statements.indent(4) + "    return done();\n  }\n");
        String blocking = source.replace("static dev.fermata.Asyncio.*", "static " + Blocking.class.getName() + ".*");
        Object expected =
                new Program(compile(Compiler.javac().withOptions("-proc:none"), blocking)).call("Sample", "trace");
        assertThat((String) expected).isNotEmpty();
        assertThat((String) expected).doesNotContain("threw ");

        Rewritten rewritten = rewrite("Sample", source);
        Compilation fromReadable = compile(Compiler.javac().withOptions("-proc:none"), rewritten.readable);
        for (Compilation compilation : new Compilation[] {rewritten.compilation, fromReadable}) {
            for (String mode : new String[] {"trace", "traceSuspending"}) {
                assertWithMessage("%s of\n%s", mode, rewritten.readable)
                        .that(new Program(compilation).call("Sample", mode))
                        .isEqualTo(expected);
            }
        }
    }

    /** What the processor made of a file. */
    public record Rewritten(Compilation compilation, String readable) {}

    /** Compiles a class of the unnamed package, which must succeed. */
    public static Rewritten rewrite(String className, String source) {
        try {
            Path folder = Files.createTempDirectory("fermata");
            try {
                Compilation compilation = Program.fermata()
                        .withOptions("-g", "-encoding", "UTF-8", "-Afermata.sources=" + folder)
                        .compile(JavaFileObjects.forSourceString(className, source));
                assertThat(compilation.errors()).isEmpty();
                return new Rewritten(compilation, Files.readString(folder.resolve(className + ".java")));
            } finally {
                MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Compilation compile(Compiler compiler, String source) {
        return compiler.compile(JavaFileObjects.forSourceString("Sample", source));
    }
}
