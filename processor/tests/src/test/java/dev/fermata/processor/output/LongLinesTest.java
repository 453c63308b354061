package dev.fermata.processor.output;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fermata.processor.fixture.DiskBuild;
import dev.fermata.processor.fixture.UserFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class LongLinesTest {
    @ParameterizedTest
    @ValueSource(strings = {"  ", "\t"})
    void noLineIsLongerThanTheLimitUnlessTheUserWroteIt(String twoSpaces, @TempDir Path folder) throws Exception {
        String own = "static String own = \"" + "x".repeat(130) + "\";";
        UserFile file = new UserFile(UserFile.withMembers(own + """

                @Async static Coroutine<String> join(Map<String, List<Integer>> firstArgumentOfThisMethod, String second) {
                    String text = "a, b (c) // d; e && f";
                    try (var deadline = Timeout.after(5)) {
                        // A comment that just fits on its line, until a guard is put around it: one two three four five six
                        text += await(later(String.join(", ", "one, two", "three (four)", "five // six", second + second)));
                        text += List.of(text, second).stream().map(String::length).map(String::valueOf).count(); // a b c
                        text += await(later(firstArgumentOfThisMethod.isEmpty() && second.isEmpty() ? 'a' : "b; c".charAt(1)));
                    }
                    return result(text);
                }
                static Object probe() { return run(join(Map.of(), "s")); }
                """).text().replace("  ", twoSpaces));
        DiskBuild build = DiskBuild.of(folder, file);

        List<String> tooLong = Files.readAllLines(build.readable()).stream()
                .filter(line -> line.replace("\t", "    ").length() > 120)
                .map(String::strip)
                .toList();
        assertThat(tooLong).contains(own);
        assertThat(file.text().lines().map(String::strip).toList()).containsAtLeastElementsIn(tooLong);
        assertThat(tooLong.toString()).doesNotContain("text +=");
        assertThat(build.ofReadable(UTF_8).probe()).isEqualTo(build.probe());
    }
}
