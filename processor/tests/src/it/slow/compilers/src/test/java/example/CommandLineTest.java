package example;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.palantir.javapoet.CodeBlock;
import example.support.Command;
import example.support.Fermata;
import example.support.Project;
import example.support.SupplierAdapter;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.jdt.core.compiler.batch.BatchCompiler;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Checks these rules.
 *
 * @see "Semantics: Any type can have an adapter"
 */
final class CommandLineTest {
    private static final Path PROCESSOR = Fermata.jar("processor");

    @TempDir
    Path folder;

    private Project project;

    @BeforeEach
    void writeSources() throws IOException {
        project = new Project(folder)
                .write("Breakfast.java", Fermata.breakfast())
                .write("Lunch.java", Fermata.breakfast().replace("Breakfast", "Lunch"));
    }

    /** This one, and those that the CI script names. */
    static Stream<Path> jdks() {
        Stream<Path> named = Stream.of(17, 21, 25)
                .map(version -> System.getenv("JAVA_HOME_" + version))
                .filter(Objects::nonNull)
                .map(Path::of);
        return Stream.concat(Stream.of(Command.JDK), named).distinct();
    }

    @ParameterizedTest
    @MethodSource("jdks")
    void theManualsCommandsWorkWithOneJarOnEveryJdk(Path jdk) throws Exception {
        Path lib = Files.createDirectory(folder.resolve("lib"));
        for (Path jar :
                List.of(Fermata.jar("annotations"), Fermata.jar("runtime"), PROCESSOR, jarOf(CodeBlock.class))) {
            Files.copy(jar, lib.resolve(jar.getFileName()));
        }

        Command shell = Command.runWith(jdk, folder, "sh", "-ec", Fermata.snippet("docs/start.md", "-processorpath"));

        assertThat(shell.output()).isEqualTo(Fermata.BREAKFAST);
        assertThat(project.files("readable")).containsExactly("Breakfast.java");
    }

    @Test
    void aJdkThatKeepsItsInternalsClosedGivesOneErrorWithAWayRound() throws Exception {
        String withoutReflectionFactory = "-J--limit-modules=jdk.compiler,jdk.zipfs";

        String printed = javac(PROCESSOR, withoutReflectionFactory).failure();

        assertOneError(printed, "Add the javac option -XDaccessInternalAPI.");
        javac(PROCESSOR, withoutReflectionFactory, "-XDaccessInternalAPI").output();
        assertThat(project.java("Breakfast").output()).isEqualTo(Fermata.BREAKFAST);
    }

    /** A processor that calls a method under another name meets what this one would, were javac to rename it. */
    @ParameterizedTest
    @CsvSource({
        "Javac, getContext",
        "Javac, getClassesForName",
        "BodySwap, organizeTypeAnnotationsBodies",
        "BodySwap, analyzeTree"
    })
    void aJavacWhoseInternalsHaveChangedGivesOneError(String caller, String method) throws Exception {
        Path changed = Files.copy(PROCESSOR, folder.resolve("changed.jar"));
        try (FileSystem jar = FileSystems.newFileSystem(changed)) {
            Path file = jar.getPath("dev/fermata/processor/javac/" + caller + ".class");
            Files.writeString(
                    file, Files.readString(file, ISO_8859_1).replace(method, "x".repeat(method.length())), ISO_8859_1);
        }

        assertOneError(
                javac(changed).failure(),
                "This version of Fermata can't drive the javac of JDK "
                        + Runtime.version().feature());
        assertThat(Files.exists(folder.resolve("target/classes/Breakfast.class")))
                .isFalse();
    }

    @Test
    void eclipsesCompilerGivesAnErrorOnEachAsyncMethod() throws Exception {
        project.write("Lunch.java", """
                import dev.fermata.Coroutine;
                import dev.fermata.annotations.Async;
                class Lunch {
                    @Async Coroutine<Void> soup() { return null; }
                    void plain() {}
                    class Dessert { @Async Coroutine<Void> pie() { return null; } }
                }
                """).write("Breakfast.java", "class Breakfast {}");

        String printed = ecj().failure();

        assertThat(printed).contains("Lunch.java (at line 4)");
        assertThat(printed).contains("Lunch.java (at line 6)");
        assertThat(printed).contains("Fermata needs javac");
        assertThat(printed).contains("2 problems (2 errors)");
    }

    @Test
    void eclipsesCompilerGivesOneErrorIfNoMethodIsAsync() throws Exception {
        project.write("Lunch.java", "class Lunch { Object soup = dev.fermata.Asyncio.async(() -> 1); }")
                .write("Breakfast.java", "class Breakfast {}");

        String printed = ecj().failure();

        assertThat(printed).contains("Fermata needs javac");
        assertThat(printed).contains("1 problem (1 error)");
    }

    @ParameterizedTest
    @MethodSource("jdks")
    void aProcessorThatClaimsEverythingFirstDoesNotSwitchFermataOff(Path jdk) throws Exception {
        Command javac = compile(
                greedyThenFermata(),
                List.of(jdk.resolve("bin/javac"), "--release", "17", "-Afermata.sources=readable"));

        assertThat(javac.output()).isEmpty();
        assertThat(project.java("Breakfast").output()).isEqualTo(Fermata.BREAKFAST);
        assertThat(project.files("readable")).containsExactly("Breakfast.java", "Lunch.java");
    }

    @ParameterizedTest
    @MethodSource("jdks")
    void behindSuchAProcessorAnAdapterIsStillIndexed(Path jdk) throws Exception {
        project.write("Suppliers.java", SupplierAdapter.ADAPTER).write("Lunch.java", SupplierAdapter.LUNCH);
        String processors = greedyThenFermata() + ":" + jarOf(CodeBlock.class);

        for (String source : List.of("Suppliers.java", "Lunch.java")) {
            Command javac = Command.run(
                    folder,
                    List.of(jdk.resolve("bin/javac"), "--release", "17", "-processorpath", processors),
                    List.of("-cp", Fermata.runtimePath() + ":target/classes", "-d", "target/classes", source));
            assertThat(javac.output()).isEmpty();
        }

        assertThat(project.java("Lunch").output()).isEqualTo("soup");
    }

    @Test
    void anAdapterChangesNothingOfWhatEclipsesCompilerSays() throws Exception {
        project.write("Breakfast.java", SupplierAdapter.ADAPTER.replace("Suppliers", "Breakfast"))
                .write("Lunch.java", SupplierAdapter.LUNCH);

        String printed = ecj().failure();

        assertThat(printed).contains("Fermata needs javac");
        assertThat(printed).contains("1 problem (1 error)");
    }

    @Test
    void behindSuchAProcessorAClosedJdkIsStillAnError() throws Exception {
        String printed = javac(greedyThenFermata(), "-J--limit-modules=jdk.compiler,jdk.zipfs")
                .failure();

        assertThat(printed).contains("Add the javac option -XDaccessInternalAPI.");
        assertThat(printed).endsWith("1 error\n");
        javac(greedyThenFermata(), "-J--limit-modules=jdk.compiler,jdk.zipfs", "-XDaccessInternalAPI")
                .output();
        assertThat(project.java("Breakfast").output()).isEqualTo(Fermata.BREAKFAST);
    }

    @Test
    void procNoneSwitchesFermataOff() throws Exception {
        javac(PROCESSOR, "-proc:none").output();

        assertThat(project.java("Breakfast").failure()).contains("did not rewrite");
    }

    private String greedyThenFermata() throws IOException {
        project.write("greedy/META-INF/services/javax.annotation.processing.Processor", "Greedy")
                .write("greedy/Greedy.java", """
                        import java.util.Set;
                        import javax.annotation.processing.*;
                        import javax.lang.model.SourceVersion;
                        import javax.lang.model.element.TypeElement;

                        @SupportedAnnotationTypes("*")
                        public class Greedy extends AbstractProcessor {
                            public SourceVersion getSupportedSourceVersion() { return SourceVersion.latest(); }
                            public boolean process(Set<? extends TypeElement> all, RoundEnvironment round) { return true; }
                        }
                        """);
        Command.run(folder, Command.JDK.resolve("bin/javac"), "--release", "17", "greedy/Greedy.java")
                .output();
        return "greedy:" + PROCESSOR;
    }

    private Command ecj() throws Exception {
        return compile(PROCESSOR, List.of(Command.JDK.resolve("bin/java"), "-jar", jarOf(BatchCompiler.class), "-17"));
    }

    private static void assertOneError(String printed, String message) {
        assertThat(printed.lines().toList()).hasSize(2);
        assertThat(printed).contains(message);
        assertThat(printed).endsWith("1 error\n");
    }

    private Command javac(Object processor, String... options) throws Exception {
        List<Object> command = new ArrayList<>(List.of(options));
        command.add(0, Command.JDK.resolve("bin/javac"));
        return compile(processor, command);
    }

    private Command compile(Object processor, List<?> compiler) throws Exception {
        return Command.run(
                folder,
                compiler,
                List.of("-cp", Fermata.runtimePath(), "-d", "target/classes"),
                List.of("-processorpath", processor + ":" + jarOf(CodeBlock.class)),
                List.of("Breakfast.java", "Lunch.java"));
    }

    private static Path jarOf(Class<?> type) throws URISyntaxException {
        return Path.of(type.getProtectionDomain().getCodeSource().getLocation().toURI());
    }
}
