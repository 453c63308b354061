package dev.fermata.processor.output;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.processor.harness.Sample.assertSameAsBlocking;
import static java.util.stream.Collectors.joining;

import dev.fermata.processor.fixture.DiskBuild;
import dev.fermata.processor.fixture.UserFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** 250 awaits fit in one method, in any shape, and a method that doesn't fit gets an error. */
final class SizeTest {
    private static final int AWAITS = 250;

    /** The piece, with {@code #} counting up. */
    private static String repeat(int count, String piece, String separator) {
        return IntStream.range(0, count)
                .mapToObj(i -> piece.replace("#", String.valueOf(i)))
                .collect(joining(separator));
    }

    private static String repeat(String piece, String separator) {
        return repeat(AWAITS, piece, separator);
    }

    @Test
    void liveLocals() {
        assertSameAsBlocking(repeat("String v# = await(later(\"v#\"));", "\n") + repeat("say(v#);", "\n"));
    }

    @Test
    void arguments() {
        assertSameAsBlocking(
                "static String all(" + repeat("int p#", ", ") + ") { return \"\" + " + repeat("p#", " + ") + "; }",
                "say(all(" + repeat("await(later(#))", ",\n") + "));");
    }

    @Test
    void operands() {
        assertSameAsBlocking("say(" + repeat("await(later(#))", "\n- ") + ");");
    }

    @Test
    void concatenatedStrings() {
        assertSameAsBlocking("say(" + repeat("await(later(\"s#\"))", "\n+ ") + ");");
    }

    @Test
    void liveLocalsInsideResourcesAndFinally() {
        assertSameAsBlocking("""
                try (Closeable first = () -> say("first"); Closeable second = () -> say("second")) {
                  try {
                    %s
                    %s
                  } finally {
                    say(await(later("inner")));
                  }
                } finally {
                  say(await(later("outer")));
                }
                """.formatted(repeat("Object v# = await(later(#));", "\n"), repeat("say(v#);", "\n")));
    }

    @Test
    void aTryForEachAwait() {
        assertSameAsBlocking(repeat("try { say(await(later(#))); } finally { say(\"after #\"); }", "\n"));
    }

    @Test
    void anElseIfChain() {
        assertSameAsBlocking("for (int wanted : new int[] {0, 100, 249, 250}) {\n"
                + repeat("if (await(later(#)) == wanted) say(#);", "\nelse ") + "\nelse say(\"none\");\n}");
    }

    @Test
    void anAndChain() {
        assertSameAsBlocking("for (int stop : new int[] {0, 100, 250}) {\n" + "say("
                + repeat("await(later(\"#\", # != stop))", "\n&& ") + ");\n}");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "@Async static Coroutine<Void> huge() { // huge\n%s\nreturn done(); }",
                "static Coroutine<Void> huge() {\nreturn async(() -> { // huge\n%s\n}); }"
            })
    void aBodyTooLargeGetsOneErrorAndNoClassFile(String member, @TempDir Path folder) throws IOException {
        UserFile file = UserFile.withMembers(member.formatted(repeat(3_000, "await(later(#));", "\n")) + "\n");

        DiskBuild build = DiskBuild.of(folder, file);

        assertThat(build.printed())
                .contains(UserFile.NAME + ":" + file.line("huge") + ": error: This async code is too large for one"
                        + " JVM method. Split it into several @Async methods.");
        assertThat(build.printed().lines().toList()).contains("1 error");
        assertThat(build.status()).isEqualTo(1);
        assertThat(build.classes().toFile().list()).asList().doesNotContain("Demo.class");
    }
}
