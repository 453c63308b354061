package dev.fermata.demo;

import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Keeps the page's method, and its generated form, equal to the real ones. {@code -Drefresh} rewrites them. */
final class GeneratedCodePageTest {
    private static final Path PAGE = Path.of("../../docs/generated-code.md");
    private static final String UPLINK = "dev/fermata/demo/camera/Uplink.java";
    private static final Pattern JAVA_BLOCK = Pattern.compile("(?s)```java\n(.*?)```");
    private static final Pattern METHOD =
            Pattern.compile("(?s) {4}@Async\n[^\n]* sendWithRetry\\(Frame frame\\) \\{\n.*?\n {4}}\n"
                    + "(?:\n {4}private Void sendWithRetryStep.*?\n {4}}\n)?");

    @Test
    void showsTheMethodAndThenWhatItBecomes() throws IOException {
        List<String> real = List.of(methodUnder("src/main/java"), methodUnder("target/generated-async-sources"));
        if (Boolean.getBoolean("refresh")) {
            for (int i = 0; i < real.size(); i++) {
                Files.writeString(PAGE, Files.readString(PAGE).replace(shown().get(i), real.get(i)));
            }
        }
        assertThat(shown()).isEqualTo(real);
    }

    private static List<String> shown() throws IOException {
        return matches(JAVA_BLOCK, 1, PAGE).stream()
                .filter(block -> block.contains("sendWithRetry"))
                .toList();
    }

    private static String methodUnder(String sourceRoot) throws IOException {
        List<String> methods = matches(METHOD, 0, Path.of(sourceRoot, UPLINK));
        assertThat(methods).hasSize(1);
        return methods.get(0).indent(-4);
    }

    private static List<String> matches(Pattern pattern, int group, Path file) throws IOException {
        return pattern.matcher(Files.readString(file))
                .results()
                .map(match -> match.group(group))
                .toList();
    }
}
