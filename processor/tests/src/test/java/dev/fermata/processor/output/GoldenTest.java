package dev.fermata.processor.output;

import static com.google.common.truth.Truth.assertWithMessage;

import dev.fermata.processor.harness.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Pins the generated code of common shapes. {@code -Drefresh} rewrites the files. */
final class GoldenTest {
    private static final Path GOLDEN = Path.of("src/test/resources/golden");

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

    private static String original(String name) throws IOException {
        return Files.readString(GOLDEN.resolve("original/" + name + ".java"));
    }

    private static String rewritten(String name) throws IOException {
        return Sample.rewrite(name, original(name)).readable();
    }

    private static void assertHolds(Path file, String text) throws IOException {
        if (Boolean.getBoolean("refresh")) {
            Files.writeString(file, text);
        }
        assertWithMessage("%s, which -Drefresh rewrites", file).that(text).isEqualTo(Files.readString(file));
    }
}
