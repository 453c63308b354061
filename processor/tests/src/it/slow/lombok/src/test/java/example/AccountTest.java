package example;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.run;
import static org.junit.jupiter.api.Assertions.assertThrows;

import example.support.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class AccountTest {
    @Test
    void generatedMembersAndValWorkAcrossAwaits() {
        assertThat(run(new Account("Ann").pay(" Bo ", List.of(1, 2)))).isEqualTo(new Account.Receipt("Ann to Bo", 3));
    }

    @Test
    void nonNullStillChecksTheArgument() {
        var failure = assertThrows(NullPointerException.class, () -> new Account("Ann").pay(null, List.of()));

        assertThat(failure).hasMessageThat().isEqualTo("payee is marked non-null but is null");
    }

    @Test
    void editsThatWouldBeLostAreRefusedOnTheirLines(@TempDir Path folder) throws IOException {
        Project project = Project.likeThisOne(folder).write("src/main/java/Edited.java", """
                import static dev.fermata.Asyncio.*;
                import dev.fermata.Coroutine;
                import dev.fermata.annotations.Async;
                class Edited {
                    @Async Coroutine<Integer> read() throws java.io.IOException {
                        @lombok.Cleanup java.io.Reader reader = new java.io.StringReader("a");
                        await(sleep(0));
                        return result(reader.read());
                    }
                    @Async @lombok.SneakyThrows Coroutine<Void> fail() { await(sleep(0)); throw new Exception(); }
                    @Async @lombok.Synchronized Coroutine<Void> lock() { await(sleep(0)); return done(); }
                }
                """);

        String printed =
                project.mvn("compile", "-P" + System.getProperty("order")).failure();

        assertThat(printed).containsMatch("Edited.java:\\[11,\\d+] await can't be inside a synchronized block");
        Path source = folder.resolve("src/main/java/Edited.java");
        Files.writeString(source, Files.readString(source).replace("@lombok.Synchronized", ""));
        printed = project.mvn("compile", "-P" + System.getProperty("order")).failure();
        assertThat(printed).containsMatch("Edited.java:\\[6,\\d+] Another tool, such as Lombok, has added code here");
        assertThat(printed).containsMatch("Edited.java:\\[10,\\d+] Another tool, such as Lombok, has added code here");
    }
}
