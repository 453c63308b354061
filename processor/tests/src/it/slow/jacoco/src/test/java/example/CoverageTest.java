package example;

import static com.google.common.truth.Truth.assertThat;

import example.support.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class CoverageTest {
    private static final String SOURCE = """
            import static dev.fermata.Asyncio.*;
            class Counter {
                @dev.fermata.annotations.Async
                dev.fermata.Coroutine<String> count(int limit) {
                    String text = "";
                    for (int i = 0; i < limit; i++) {
                        await(sleep(0));
                        text += i;
                    }
                    if (limit < 0) {
                        await(sleep(1));
                        text = "negative";
                    }
                    return result(text);
                }
            }
            """;

    @Test
    void theLinesThatRanAreCoveredAndTheOthersMissed(@TempDir Path folder) throws IOException {
        Project.likeThisOne(folder)
                .write("src/main/java/Counter.java", SOURCE)
                .write("src/test/java/CounterTest.java", """
                        class CounterTest {
                            @org.junit.jupiter.api.Test void counts() {
                                assert dev.fermata.Asyncio.run(new Counter().count(2)).equals("01");
                            }
                        }
                        """)
                .mvn("verify", "jacoco:report")
                .output();

        String report = Files.readString(folder.resolve("target/site/jacoco/jacoco.xml"));

        assertThat(lines(report, "mi=\"0\"")).containsAtLeast(4, 5, 6, 7, 8, 14);
        assertThat(lines(report, "ci=\"[1-9]\\d*\"")).contains(10);
        assertThat(lines(report, "ci=\"0\"")).containsExactly(11, 12);
        assertThat(report).doesNotContain("<method name=\"position\"");
    }

    /** The numbers of the lines with these counts of missed (mi) or covered (ci) instructions. */
    private static List<Integer> lines(String report, String counts) {
        return Pattern.compile("<line nr=\"(\\d+)\"[^>]* " + counts)
                .matcher(report)
                .results()
                .map(line -> Integer.valueOf(line.group(1)))
                .toList();
    }
}
