package dev.fermata.combined;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fermata.ContextCarrier;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Checks these rules.
 *
 * @see "Semantics: Reports go to the exception handler"
 * @see "Semantics: A dump shows what each task waits for"
 * @see "Semantics: Carriers are found without set-up"
 */
final class StartupTest {
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    @TempDir
    Path folder;

    @Test
    void theFirstRequestDoesNoBlockingCallUnderBlockHound() throws Exception {
        assertThat(outputOf(CLASS_PATH, "blockhound")).isEqualTo("[]");
    }

    @Test
    void aCarrierOfTheApplicationsClassLoaderIsFound() throws Exception {
        Path services = Files.createDirectories(folder.resolve("META-INF/services"));
        Files.writeString(services.resolve(ContextCarrier.class.getName()), StartupProgram.Tenants.class.getName());
        assertThat(outputOf(CLASS_PATH, "application", folder.toString())).isEqualTo("ann");
    }

    @Test
    void ourOwnCarriersNeedNoListOfServices() throws Exception {
        List<String> path = new ArrayList<>(List.of(CLASS_PATH.split(File.pathSeparator, -1)));
        assertThat(path.removeIf(entry -> entry.replace('\\', '/').contains("runtime/context/")))
                .isTrue();
        Path classes = Path.of("../context/target/classes");
        try (Stream<Path> files = Files.walk(classes.resolve("dev"))) {
            for (Path file : files.toList()) {
                Files.copy(file, folder.resolve(classes.relativize(file).toString()));
            }
        }
        path.add(folder.toString());
        assertThat(outputOf(String.join(File.pathSeparator, path), "shaded")).isEqualTo("ann");
    }

    @Test
    void aReportGoesToTheApplicationsLog() throws Exception {
        assertThat(outputOf(CLASS_PATH, "logs")).isEqualTo("dev.fermata SEVERE lost");
    }

    @Test
    void theBeanShowsARequestOnVertx() throws Exception {
        assertThat(outputOf(CLASS_PATH, "jmx"))
                .containsMatch("Loop on thread \"vert.x-eventloop-thread-0\"\nrequest \\(sleeping");
    }

    private static String outputOf(String classPath, String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+AllowRedefinitionToAddDeleteMethods",
                "-cp",
                classPath,
                StartupProgram.class.getName()));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try {
            return new String(process.getInputStream().readAllBytes(), UTF_8).strip();
        } finally {
            process.destroyForcibly();
        }
    }
}
