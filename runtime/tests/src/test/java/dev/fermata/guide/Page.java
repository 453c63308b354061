package dev.fermata.guide;

import static com.google.common.truth.Truth.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Keeps a page of the manual equal to code that runs. */
public final class Page {
    private Page() {}

    public static void assertExamplesAreIn(String page, Class<?>... classes) throws IOException {
        StringBuilder code = new StringBuilder();
        for (Class<?> type : classes) {
            code.append(Files.readString(Path.of("src/test/java", type.getName().replace('.', '/') + ".java")));
        }
        List<String> examples = Pattern.compile("(?s)```java\n(.*?)\n```")
                .matcher(Files.readString(Path.of("../../docs", page)))
                .results()
                .flatMap(block -> Stream.of(block.group(1).split("\n\n")))
                .toList();

        assertThat(examples).isNotEmpty();
        for (String example : examples) {
            assertThat(code.toString()).contains(example.indent(4));
        }
    }
}
