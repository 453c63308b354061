package example;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import example.support.Fermata;
import example.support.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class RebuildTest {
    private static final String SOURCES = "src/main/java/shop/";
    private static final String MAIN = """
            package shop;
            public class Main {
                public static void main(String[] args) { System.out.println(%s); }
            }
            """;

    @TempDir
    Path temporary;

    private static String greeter(String className, String method, String greeting) {
        return """
                package shop;
                import static dev.fermata.Asyncio.*;
                class %s {
                    @dev.fermata.annotations.Async
                    static dev.fermata.Coroutine<String> %s() {
                        String greeting = "%s", to = " " + System.getProperty("nobody", "world");
                        await(sleep(0));
                        return result(greeting + to);
                    }
                }
                """.formatted(className, method, greeting);
    }

    private static String calling(String method) {
        return MAIN.formatted("dev.fermata.Asyncio.run(" + method + "())");
    }

    private Project greeting(String folder) throws IOException {
        return Project.likeThisOne(temporary.resolve(folder))
                .write(SOURCES + "Main.java", calling("Greeter.greet"))
                .write(SOURCES + "Greeter.java", greeter("Greeter", "greet", "hello"));
    }

    private static String buildAndRun(Project project) throws IOException {
        project.mvn("compile").output();
        return project.java("shop.Main").output();
    }

    @Test
    void anEditARenameAndADeletionLeaveNothingStale() throws IOException {
        Project project = greeting("a path with spaces");
        assertThat(buildAndRun(project)).isEqualTo("hello world");

        project.write(SOURCES + "Greeter.java", greeter("Greeter", "wave", "bye"))
                .write(SOURCES + "Main.java", calling("Greeter.wave"));
        assertThat(buildAndRun(project)).isEqualTo("bye world");
        assertThat(project.files("target/classes/shop"))
                .containsExactly("Main.class", "Greeter.class", "Greeter$WaveState.class");
        assertThat(Files.readString(project.folder().resolve("target/generated-async-sources/shop/Greeter.java")))
                .contains("\"bye\"");

        Files.delete(project.folder().resolve(SOURCES + "Greeter.java"));
        project.write(SOURCES + "Host.java", greeter("Host", "wave", "hi"))
                .write(SOURCES + "Main.java", calling("Host.wave"));
        assertThat(buildAndRun(project)).isEqualTo("hi world");
        assertThat(project.files("target/classes/shop"))
                .containsExactly("Main.class", "Host.class", "Host$WaveState.class");
        assertThat(project.files("target/generated-async-sources")).containsExactly("shop/Host.java");

        Files.delete(project.folder().resolve(SOURCES + "Host.java"));
        project.write(SOURCES + "Main.java", MAIN.formatted("\"alone\""))
                .write("target/generated-async-sources/notes.txt", "mine");
        assertThat(buildAndRun(project)).isEqualTo("alone");
        assertThat(project.files("target/classes/shop")).containsExactly("Main.class");
        assertThat(project.files("target/generated-async-sources")).containsExactly("notes.txt");
    }

    @Test
    void theSameInputGivesTheSameBytesAnywhere() throws IOException {
        Project here = greeting("here");
        Project there = greeting("over there");

        here.mvn("package").output();
        there.mvn("package", "-Dmaven.compiler.fork").output();

        for (String file : List.of("target/rebuild-1.jar", "target/generated-async-sources/shop/Greeter.java")) {
            assertWithMessage(file)
                    .that(Files.mismatch(
                            here.folder().resolve(file), there.folder().resolve(file)))
                    .isEqualTo(-1);
        }
    }

    @Test
    void theManualsProfileKeepsAnEditorsClassesFromMaven() throws IOException {
        String pom = Fermata.snippet("README.md", "<annotationProcessorPaths>")
                + Fermata.snippet("docs/start.md", "m2e.version");
        Project project = Project.withPom(temporary, pom).write("src/main/java/Breakfast.java", Fermata.breakfast());

        // As an editor builds: with its property set, and without the processor.
        project.mvn("-Dm2e.version=2", "-Dmaven.compiler.proc=none", "compile").output();

        assertThat(project.files("target")).contains("ide/classes/Breakfast.class");
        project.mvn("compile").output();
        assertThat(project.java("Breakfast").output()).isEqualTo(Fermata.BREAKFAST);
    }

    @Test
    void aForgottenProcessorGivesTheSnippetThatMendsIt() throws IOException {
        String pom = Fermata.snippet("README.md", "<annotationProcessorPaths>");
        String paths = "(?s)<annotationProcessorPaths>.*</annotationProcessorPaths>";
        Project project = Project.withPom(temporary, pom.replaceAll(paths, ""))
                .write("src/main/java/Breakfast.java", Fermata.breakfast());
        project.mvn("compile").output();

        String message = project.java("Breakfast").failure();

        assertThat(message)
                .contains(
                        "IllegalStateException: await() was called in code that Fermata's annotation processor did not rewrite");
        String offered = message.replaceAll("(?s).*(" + paths + ").*", "$1").replaceAll("<!--.*-->", Fermata.VERSION);
        Project.withPom(temporary, pom.replaceAll(paths, offered))
                .mvn("clean", "compile")
                .output();
        assertThat(project.java("Breakfast").output()).isEqualTo(Fermata.BREAKFAST);
    }
}
