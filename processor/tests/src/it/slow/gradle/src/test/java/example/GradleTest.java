package example;

import static com.google.common.truth.Truth.assertThat;

import example.support.Command;
import example.support.Fermata;
import example.support.Project;
import example.support.SupplierAdapter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Checks these rules.
 *
 * @see "Semantics: Any type can have an adapter"
 */
final class GradleTest {
    private static final String READABLE = "build/generated-async-sources/compileJava";

    /** The tests share one daemon, as a user's builds do. */
    @TempDir
    static Path home;

    @TempDir
    Path folder;

    @AfterAll
    static void stopTheDaemon() throws IOException {
        Command.run(home, "gradle", "--gradle-user-home", home, "--stop").output();
    }

    @Test
    void theManualsSnippetBuildsAndRebuilds() throws IOException {
        Project project = new Project(folder)
                .write("settings.gradle", "rootProject.name = 'meals'\n")
                .write("build.gradle", Fermata.snippet("docs/start.md", "annotationProcessor '"))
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

    @Test
    void onlyWhatChangedIsCompiledAndTheReadableSourcesFollow() throws IOException {
        Project project = new Project(folder)
                .write("settings.gradle", "rootProject.name = 'meals'\n")
                .write("build.gradle", Fermata.snippet("docs/start.md", "annotationProcessor '"))
                .write("src/main/java/Breakfast.java", Fermata.breakfast())
                .write("src/main/java/Menu.java", "class Menu { static final String DRINK = \"milk\"; }")
                .write("src/main/java/Lunch.java", meal("Lunch").replace("\"tea\"", "Menu.DRINK"))
                .write("src/main/java/Supper.java", meal("Supper"))
                .write("src/main/java/late/Snack.java", "package late;\n" + meal("Snack"));
        gradle();
        Path untouched = folder.resolve("build/classes/java/main/Breakfast.class");
        FileTime compiled = Files.getLastModifiedTime(untouched);

        project.write("src/main/java/Menu.java", "class Menu { static final String DRINK = \"juice\"; }")
                .write("src/main/java/Supper.java", "class Supper {}")
                .write(
                        "src/main/java/late/Snack.java",
                        "package late;\n" + meal("Snack").replace("tea", "cocoa"));
        gradle();

        assertThat(outputOf("main", "Lunch")).isEqualTo("[juice, toast]");
        assertThat(outputOf("main", "late.Snack")).isEqualTo("[cocoa, toast]");
        assertThat(Files.readString(folder.resolve(READABLE + "/late/Snack.java")))
                .contains("cocoa");
        assertThat(project.files(READABLE)).containsExactly("Breakfast.java", "Lunch.java", "late/Snack.java");

        // For a deletion alone, Gradle doesn't start javac.
        Files.delete(folder.resolve("src/main/java/late/Snack.java"));
        gradle();

        assertThat(project.files(READABLE)).containsExactly("Breakfast.java", "Lunch.java");
        assertThat(project.files("build/classes/java/main").toString()).doesNotContain("Snack");
        assertThat(Files.getLastModifiedTime(untouched)).isEqualTo(compiled);
    }

    @Test
    void anAdapterIsFoundWhenOnlyItsUserIsCompiled() throws IOException {
        Project project = new Project(folder)
                .write("settings.gradle", "rootProject.name = 'meals'\n")
                .write("build.gradle", Fermata.snippet("docs/start.md", "annotationProcessor '"))
                .write("src/main/java/Breakfast.java", Fermata.breakfast())
                .write("src/main/java/Suppliers.java", SupplierAdapter.ADAPTER)
                .write("src/main/java/Lunch.java", SupplierAdapter.LUNCH);
        gradle();
        Path untouched = folder.resolve("build/classes/java/main/Breakfast.class");
        Path adapter = untouched.resolveSibling("Suppliers.class");
        FileTime compiled = Files.getLastModifiedTime(untouched);
        FileTime adapterCompiled = Files.getLastModifiedTime(adapter);

        project.write("src/main/java/Lunch.java", SupplierAdapter.LUNCH.replace("soup", "stew"));
        gradle();

        assertThat(outputOf("main", "Lunch")).isEqualTo("stew");
        assertThat(Files.getLastModifiedTime(adapter)).isEqualTo(adapterCompiled);

        // Only generated code names the adapter, and that is enough for Gradle to compile its user again.
        Files.delete(folder.resolve("src/main/java/Suppliers.java"));
        project.write("src/main/java/Renamed.java", SupplierAdapter.ADAPTER.replace("Suppliers", "Renamed"));
        gradle();

        assertThat(outputOf("main", "Lunch")).isEqualTo("stew");
        assertThat(Files.readString(untouched.resolveSibling("META-INF/fermata/returns/java.util.function.Supplier")))
                .isEqualTo("Renamed\n");
        assertThat(Files.getLastModifiedTime(untouched)).isEqualTo(compiled);
    }

    private static String meal(String name) throws IOException {
        return Fermata.breakfast().replace("Breakfast", name);
    }

    private void gradle() throws IOException {
        Command.run(
                        folder,
                        List.of("gradle", "--offline", "--gradle-user-home", home),
                        "-Dorg.gradle.jvmargs=" + Command.SHORT_LIVED,
                        List.of("-Dmaven.repo.local=" + Fermata.REPOSITORY, "--configuration-cache", "testClasses"))
                .output();
    }

    private String outputOf(String sourceSet, String mainClass) throws IOException {
        String path = "build/classes/java/" + sourceSet + ":" + Fermata.runtimePath();
        return Command.run(folder, Command.JDK.resolve("bin/java"), "-cp", path, mainClass)
                .output();
    }
}
