package example;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.run;

import example.support.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class AdderTest {
    @TempDir
    Path folder;

    private String failureOf(String file, String source) throws IOException {
        return Project.likeThisOne(folder)
                .write(".mvn/jvm.config", Files.readString(Path.of(".mvn/jvm.config")))
                .write("src/main/java/example/" + file, source)
                .mvn("compile")
                .failure();
    }

    @Test
    void cleanCodePassesAndRuns() {
        assertThat(run(Adder.add(1, 2))).isEqualTo(3);
    }

    @Test
    void theGeneratedCodeWouldNotHavePassed() throws IOException {
        String generated = Files.readString(Path.of("target/generated-async-sources/example/Adder.java"));

        assertThat(failureOf("Adder.java", generated)).contains("[MissingBraces]");
    }

    @Test
    void aBugAfterAnAwaitIsReportedOnItsLine() throws IOException {
        String printed = failureOf("Buggy.java", """
                package example;
                import static dev.fermata.Asyncio.*;
                class Buggy {
                    @dev.fermata.annotations.Async
                    dev.fermata.Coroutine<Boolean> same(int[] left, int[] right) {
                        await(sleep(0));
                        return result(left.equals(right));
                    }
                }
                """);

        assertThat(printed).containsMatch("Buggy.java:\\[7,\\d+] \\[ArrayEquals]");
    }
}
