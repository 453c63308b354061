package dev.fermata.guide;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Keeps the manual's examples equal to code that runs, and its links whole. */
final class PagesTest {
    private static final Path ROOT = Path.of("../..");
    private static final Pattern JAVA_BLOCK = Pattern.compile("(?s)```java\n(.*?)\n```");
    private static final Pattern RELATIVE_LINK = Pattern.compile("]\\((?!\\w+:)([^)\\s]+)\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ (.*)$");

    /** Only the indentation may differ. Other pages are checked by the tests that compile their examples. */
    @ParameterizedTest
    @CsvSource({
        "README.md, runtime/reactor/src/test",
        "docs/guide.md, runtime/tests/src/test",
        "docs/io.md, runtime/tests/src/test",
        "docs/testing.md, processor/tests/src/it/async-test",
        "docs/frameworks/libraries.md, runtime/rxjava/src/test runtime/guava/src/test runtime/netty/src/test",
        "docs/frameworks/mutiny.md, runtime/mutiny/src/test",
        "docs/frameworks/reactor.md, runtime/reactor/src/test",
        "docs/frameworks/vertx.md, runtime/vertx/src/test"
    })
    void eachExampleIsCodeThatRuns(String page, String folders) throws IOException {
        StringBuilder code = new StringBuilder();
        for (String folder : folders.split(" ", -1)) {
            for (Path source : filesUnder(folder, ".java")) {
                code.append(unindented(Files.readString(source)));
            }
        }
        List<String> examples = matches(JAVA_BLOCK, Files.readString(ROOT.resolve(page)))
                .flatMap(block -> Stream.of(block.split("\n\n")))
                .toList();

        assertThat(examples).isNotEmpty();
        assertWithMessage("The examples of %s that aren't in %s", page, folders)
                .that(examples.stream().filter(example -> code.indexOf(unindented(example)) < 0))
                .isEmpty();
    }

    @Test
    void eachRelativeLinkLeadsToAFileAndItsHeading() throws IOException {
        List<Path> pages = new ArrayList<>(filesUnder("docs", ".md"));
        pages.add(ROOT.resolve("README.md"));
        List<String> broken = new ArrayList<>();
        for (Path page : pages) {
            for (String link : matches(RELATIVE_LINK, prose(page)).toList()) {
                if (!resolves(page, link)) {
                    broken.add(ROOT.relativize(page) + ": " + link);
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    private static boolean resolves(Path page, String link) throws IOException {
        String[] fileAndAnchor = link.split("#", 2);
        Path target = fileAndAnchor[0].isEmpty() ? page : page.resolveSibling(fileAndAnchor[0]);
        return Files.exists(target)
                && (fileAndAnchor.length == 1 || anchors(target).contains(fileAndAnchor[1]));
    }

    /** The anchors that GitHub makes of the page's headings. */
    private static Set<String> anchors(Path page) throws IOException {
        return matches(HEADING, prose(page))
                .map(heading -> heading.toLowerCase(Locale.ROOT).replaceAll("[^\\w -]", ""))
                .map(heading -> heading.replace(' ', '-'))
                .collect(toSet());
    }

    private static String prose(Path page) throws IOException {
        return Files.readString(page).replaceAll("(?s)```.*?```", "");
    }

    private static Stream<String> matches(Pattern pattern, String text) {
        return pattern.matcher(text).results().map(match -> match.group(1));
    }

    private static List<Path> filesUnder(String folder, String suffix) throws IOException {
        try (Stream<Path> files = Files.walk(ROOT.resolve(folder))) {
            return files.filter(file -> file.toString().endsWith(suffix)).toList();
        }
    }

    private static String unindented(String code) {
        return code.replaceAll("(?m)^ +", "");
    }
}
