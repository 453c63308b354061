package example;

import static com.google.common.truth.Truth.assertThat;

import example.support.Command;
import example.support.Fermata;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

final class SpotBugsTest {
    @Test
    void itReportsThePlantedBugsAtTheirLinesAndNothingElse() throws IOException {
        Path target = Path.of("target").toAbsolutePath();
        Command.run(
                        target,
                        Command.JDK.resolve("bin/java"),
                        List.of(
                                "-XX:TieredStopAtLevel=1",
                                "-XX:+UseSerialGC",
                                "-cp",
                                System.getProperty("java.class.path")),
                        List.of("edu.umd.cs.findbugs.FindBugs2", "-effort:max", "-low", "-longBugCodes"),
                        List.of("-auxclasspath", Fermata.runtimePath(), "-output", "findings.txt", "classes"))
                .output();

        List<String> findings = Files.readAllLines(target.resolve("findings.txt")).stream()
                .map(line -> line.replaceFirst("^. . (\\w+) .* [Aa]t (\\S+):\\[line (\\d+)].*", "$1 $2:$3"))
                .toList();

        assertThat(target.resolve("classes/Checkout$TotalState.class").toFile().exists())
                .isTrue();
        assertThat(findings)
                .containsExactly(
                        "NP_NULL_ON_SOME_PATH Planted.java:19",
                        "RV_RETURN_VALUE_IGNORED Planted.java:25",
                        "EC_UNRELATED_TYPES Planted.java:30");
    }
}
