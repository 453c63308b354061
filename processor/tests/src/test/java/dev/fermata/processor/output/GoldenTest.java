package dev.fermata.processor.output;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import dev.fermata.processor.harness.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pins the generated code of common shapes, and the copies of it in the docs. {@code -Drefresh} rewrites both. */
final class GoldenTest {
    private static final Path GOLDEN = Path.of("src/test/resources/golden");
    private static final Path PAGE = Path.of("../../docs/generated-code.md");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Checkout",
                "Countdown",
                "Dispatcher",
                "Fetcher",
                "Heartbeat",
                "Mailer",
                "Printer",
                "Report",
                "Resolver",
                "Session",
                "Shelf",
                "Ticker"
            })
    void generatedCodeIsAsPinned(String name) throws IOException {
        assertHolds(GOLDEN.resolve("rewritten/" + name + ".java"), rewritten(name));
    }

    @Test
    void theDocsShowTheOriginalAndWhatItBecomes() throws IOException {
        String page = show(Files.readString(PAGE), "original/Session", original("Session"));
        String withoutState = rewritten("Session").replaceFirst("(?s)\n {4}private static final class .*", "}");
        assertHolds(PAGE, show(page, "rewritten/Session", withoutState));
    }

    private static String original(String name) throws IOException {
        return Files.readString(GOLDEN.resolve("original/" + name + ".java"));
    }

    private static String rewritten(String name) throws IOException {
        return Sample.rewrite(name, original(name)).readable();
    }

    /** Puts the file's last method into the code block that follows the marker. */
    private static String show(String page, String marker, String file) {
        String method = file.substring(file.indexOf("    @Async"), file.lastIndexOf('}'));
        Matcher block = Pattern.compile("(?s)(?<=<!-- " + marker + " -->\n```java\n).*?(?=```)")
                .matcher(page);
        assertThat(block.find()).isTrue();
        return block.replaceFirst(Matcher.quoteReplacement(method.indent(-4)));
    }

    private static void assertHolds(Path file, String text) throws IOException {
        if (Boolean.getBoolean("refresh")) {
            Files.writeString(file, text);
        }
        assertWithMessage("%s, which -Drefresh rewrites", file).that(text).isEqualTo(Files.readString(file));
    }
}
