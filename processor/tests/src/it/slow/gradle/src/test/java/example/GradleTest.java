package example;

import static com.google.common.truth.Truth.assertThat;

import example.support.Command;
import example.support.Fermata;
import example.support.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class GradleTest {
    @TempDir
    Path folder;

    @Test
    void theManualsSnippetBuildsAndRebuilds() throws IOException {
        Project project = new Project(folder)
                .write("settings.gradle", "rootProject.name = 'meals'\n")
                .write("build.gradle", Fermata.snippet("docs/setup.md", "annotationProcessor '"))
                .write("src/main/java/Breakfast.java", Fermata.breakfast())
                .write("src/test/java/Lunch.java", Fermata.breakfast().replace("Breakfast", "Lunch"));

        gradle();

        assertThat(outputOf("main", "Breakfast")).isEqualTo(Fermata.BREAKFAST);
        assertThat(outputOf("test", "Lunch")).isEqualTo(Fermata.BREAKFAST);

        Files.delete(folder.resolve("src/main/java/Breakfast.java"));
        project.write(
                "src/main/java/Supper.java",
                Fermata.breakfast().replace("Breakfast", "Supper").replace("tea", "soup"));
        gradle();

        assertThat(outputOf("main", "Supper")).isEqualTo("[soup, toast]");
        assertThat(project.files("build/generated-async-sources"))
                .containsExactly("compileJava/Supper.java", "compileTestJava/Lunch.java");
    }

    private void gradle() throws IOException {
        Command.run(
                        folder,
                        List.of("gradle", "--offline", "--no-daemon", "--gradle-user-home", folder.resolve("home")),
                        List.of("-Dmaven.repo.local=" + Fermata.REPOSITORY, "testClasses"))
                .output();
    }

    private String outputOf(String sourceSet, String mainClass) throws IOException {
        String path = "build/classes/java/" + sourceSet + ":" + Fermata.runtimePath();
        return Command.run(folder, Command.JDK.resolve("bin/java"), "-cp", path, mainClass)
                .output();
    }
}
