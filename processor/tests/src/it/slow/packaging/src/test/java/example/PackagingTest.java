package example;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;

import example.support.Command;
import example.support.Fermata;
import example.support.Project;
import java.io.IOException;
import java.lang.module.ModuleFinder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

final class PackagingTest {
    private static final List<String> KINDS = List.of("", "-sources", "-javadoc");

    @TempDir
    static Path temporary;

    private static Path repository;
    private static Path secondClone;

    @BeforeAll
    static void installFromAClone() throws IOException {
        repository = temporary.resolve("empty repository");
        // A repository of the files as they are, so that changes are tested before they are committed.
        Path origin = temporary.resolve("origin.git");
        Command.run(temporary, "git", "init", "--bare", origin).output();
        List<String> git = List.of(
                "git",
                "--git-dir=" + origin,
                "--work-tree=.",
                "-c",
                "user.name=test",
                "-c",
                "user.email=test@example.com");
        Command.run(Fermata.CHECKOUT, git, "add", "--all").output();
        Command.run(Fermata.CHECKOUT, git, "commit", "--no-gpg-sign", "--message=Snapshot")
                .output();

        Project first = cloneOf(origin, "first clone");
        first.mvn("install", "-Dquick", "-DskipTests", "-Dmaven.repo.local=" + repository)
                .output();
        buildWithJavadoc(first, "install");
        Project second = cloneOf(origin, "second");
        buildWithJavadoc(second, "package");
        secondClone = second.folder();
    }

    /** Builds the annotations, the processor and the runtime. */
    private static void buildWithJavadoc(Project clone, String phase) throws IOException {
        clone.mvn(
                        phase,
                        "-Dquick",
                        "-DskipTests",
                        "-Dmaven.javadoc.skip=false",
                        "--projects=:fermata-runtime",
                        "--also-make",
                        "-Dmaven.repo.local=" + repository)
                .output();
    }

    private static Project cloneOf(Path origin, String name) throws IOException {
        Command.run(temporary, "git", "clone", origin.toUri(), name).output();
        return new Project(temporary.resolve(name));
    }

    @Test
    void theReadmesSetUpServesAProjectOutsideTheCheckout() throws IOException {
        Project outside = Project.withPom(
                        temporary.resolve("outside"), Fermata.snippet("README.md", "<annotationProcessorPaths>"))
                .write("src/main/java/Breakfast.java", Fermata.breakfast());

        outside.mvn("compile", "-Dmaven.repo.local=" + repository).output();

        assertThat(outside.java("Breakfast").output()).isEqualTo(Fermata.BREAKFAST);
    }

    @Test
    void theBomGivesEachArtifactItsVersion() throws IOException {
        String bom = """
                <dependencyManagement><dependencies><dependency>
                <groupId>dev.fermata</groupId><artifactId>fermata-bom</artifactId><version>%s</version>
                <type>pom</type><scope>import</scope>
                </dependency></dependencies></dependencyManagement>
                """.formatted(Fermata.VERSION);
        String withoutVersions = Fermata.snippet("README.md", "<annotationProcessorPaths>")
                .replace("<version>" + Fermata.VERSION + "</version>", "");
        Project outside = Project.withPom(temporary.resolve("with a BOM"), bom + withoutVersions)
                .write("src/main/java/Breakfast.java", Fermata.breakfast());

        outside.mvn("compile", "-Dmaven.repo.local=" + repository).output();

        assertThat(outside.java("Breakfast").output()).isEqualTo(Fermata.BREAKFAST);
    }

    @ParameterizedTest
    @CsvSource({
        "annotations, dev.fermata.annotations, annotations/Async",
        "runtime, dev.fermata, Asyncio",
        "processor, dev.fermata.processor, processor/AsyncProcessor"
    })
    void eachArtifactHasAModuleNameSourcesAndJavadoc(String module, String name, String type) throws IOException {
        assertThat(ModuleFinder.of(Fermata.jar(repository, module, "")).find(name))
                .isPresent();
        assertThat(entries(module, "-sources")).contains("dev/fermata/" + type + ".java");
        assertThat(entries(module, "-javadoc").stream()
                        .anyMatch(entry -> entry.endsWith("dev/fermata/" + type + ".html")))
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"annotations", "runtime", "processor"})
    void twoClonesBuildTheSameBytes(String module) throws IOException {
        for (String kind : KINDS) {
            Path installed = Fermata.jar(repository, module, kind);
            Path rebuilt = secondClone
                    .resolve(module)
                    .resolve(module.equals("annotations") ? "target" : "core/target")
                    .resolve(installed.getFileName());

            assertWithMessage("%s", rebuilt)
                    .that(Files.mismatch(installed, rebuilt))
                    .isEqualTo(-1);
        }
    }

    @Test
    void whatAProgramShipsWithIsAtMost600Kibibytes() throws IOException {
        long bytes = Files.size(Fermata.jar(repository, "runtime", ""))
                + Files.size(Fermata.jar(repository, "annotations", ""));

        assertThat(bytes).isAtMost(600 * 1024);
    }

    private static List<String> entries(String module, String kind) throws IOException {
        try (JarFile jar = new JarFile(Fermata.jar(repository, module, kind).toFile())) {
            return jar.stream().map(Object::toString).toList();
        }
    }
}
