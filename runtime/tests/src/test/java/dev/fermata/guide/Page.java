package dev.fermata.guide;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Keeps a page of the manual equal to code that runs. */
public final class Page {
    static final Path ROOT = Path.of("../..");

    private Page() {}

    public static void assertExamplesAreIn(String page, Class<?>... classes) throws IOException {
        assertExamplesAreIn(
                page,
                Stream.of(classes)
                        .map(type -> Path.of("src/test/java", type.getName().replace('.', '/') + ".java"))
                        .toList());
    }

    /** Only the indentation may differ. */
    static void assertExamplesAreIn(String page, List<Path> sources) throws IOException {
        StringBuilder code = new StringBuilder();
        for (Path source : sources) {
            code.append(unindented(Files.readString(source)));
        }
        List<String> examples = Pattern.compile("(?s)```java\n(.*?)\n```")
                .matcher(Files.readString(ROOT.resolve("docs").resolve(page)))
                .results()
                .flatMap(block -> Stream.of(block.group(1).split("\n\n")))
                .toList();

        assertThat(examples).isNotEmpty();
        assertWithMessage("The examples of %s that aren't in %s", page, sources)
                .that(examples.stream().filter(example -> code.indexOf(unindented(example)) < 0))
                .isEmpty();
    }

    private static String unindented(String code) {
        return code.replaceAll("(?m)^ +", "");
    }
}
