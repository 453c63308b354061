package example.kitchen;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.run;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import example.support.Command;
import example.support.Fermata;
import example.support.Project;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

final class KitchenTest {
    @Async
    private static Coroutine<String> twoCourses() {
        return result(await(Kitchen.cook("soup")) + ", " + await(async(() -> await(Kitchen.cook("pie")))));
    }

    @Test
    void testSourcesAreRewrittenToo() {
        assertThat(run(twoCourses())).isEqualTo("hot soup, hot pie");
    }

    @Test
    void runsOnTheModulePath() throws IOException {
        String path = "target/named-module-1.jar:" + Fermata.runtimePath();
        Command java = Command.run(
                Path.of("."),
                Command.JDK.resolve("bin/java"),
                "-p",
                path,
                "-m",
                "example.kitchen/example.kitchen.Kitchen");

        assertThat(java.output()).isEqualTo("[hot tea, hot toast] from module example.kitchen");
    }

    @Test
    void mainAndTestSourcesHaveReadableFoldersOfTheirOwn() throws IOException {
        Project project = new Project(Path.of("target"));

        assertThat(project.files("generated-async-sources")).containsExactly("example/kitchen/Kitchen.java");
        assertThat(project.files("generated-async-test-sources")).containsExactly("example/kitchen/KitchenTest.java");
    }

    @Test
    void generatedClassesAreForTheChosenRelease() throws IOException {
        assertThat(Files.readAllBytes(Path.of("target/classes/example/kitchen/Kitchen$CookState.class"))[7])
                .isEqualTo(61);
    }

    @Test
    void theSourceJarHasTheUsersText() throws IOException {
        assertThat(entry("sources", "example/kitchen/Kitchen.java"))
                .isEqualTo(Files.readString(Path.of("src/main/java/example/kitchen/Kitchen.java")));
    }

    @Test
    void javadocShowsTheMethodAndNoGeneratedClass() throws IOException {
        assertThat(entry("javadoc", "example.kitchen/example/kitchen/Kitchen.html"))
                .contains("Cooks one dish.");
        assertThat(entry("javadoc", "index-all.html")).doesNotContain("CookState");
    }

    private static String entry(String classifier, String name) throws IOException {
        try (FileSystem jar = FileSystems.newFileSystem(Path.of("target/named-module-1-" + classifier + ".jar"))) {
            return Files.readString(jar.getPath(name));
        }
    }
}
