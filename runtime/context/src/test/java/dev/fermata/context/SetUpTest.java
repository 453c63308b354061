package dev.fermata.context;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.fermata.Loop;
import dev.fermata.annotations.Async;
import dev.fermata.context.probe.Probe;
import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Runs {@link Probe} in JVMs that have only some of the libraries, or have them elsewhere.
 *
 * @see "Semantics: Logs and spans follow the task"
 */
class SetUpTest {
    private static final String CARRIED = " [a/null, b/null]null";
    private static final String FERMATA = pathOf(Loop.class, Async.class, LibraryCarriers.class);
    private static final String PROBE = pathOf(Probe.class);
    private static final Map<String, String> LIBRARIES = Map.of(
            "slf4j",
            pathOf(org.slf4j.MDC.class, ch.qos.logback.classic.Logger.class, ch.qos.logback.core.Appender.class),
            "opentelemetry",
            pathOf(io.opentelemetry.context.Context.class, io.opentelemetry.common.ComponentLoader.class),
            "grpc",
            pathOf(io.grpc.Context.class),
            "micrometer",
            pathOf(io.micrometer.context.ContextRegistry.class));
    private static final String ALL = String.join(File.pathSeparator, LIBRARIES.values());
    private static final List<String> NAMES = List.copyOf(LIBRARIES.keySet());

    @TempDir
    Path folder;

    @Test
    void noLibraryIsNeeded() throws Exception {
        assertThat(probe(List.of(), "-cp", join(FERMATA, PROBE))).isEqualTo("ran");
    }

    @ParameterizedTest
    @ValueSource(strings = {"slf4j", "opentelemetry", "grpc", "micrometer"})
    void eachLibraryIsCarriedWithoutTheOthers(String library) throws Exception {
        assertThat(probe(List.of(library), "-cp", join(FERMATA, PROBE, LIBRARIES.get(library))))
                .isEqualTo("ran" + CARRIED);
    }

    @Test
    void openTelemetrysStrictModeFindsNoLeak() throws Exception {
        String strict = "-Dio.opentelemetry.context.enableStrictContext=true";
        assertThat(probe(List.of("opentelemetry"), strict, "-cp", join(FERMATA, PROBE, ALL)))
                .isEqualTo("ran" + CARRIED);
    }

    @Test
    void allMayBeOnTheModulePath() throws Exception {
        assertThat(probe(NAMES, "-p", join(FERMATA, ALL), "--add-modules=ALL-MODULE-PATH", "-cp", PROBE))
                .isEqualTo("ran" + CARRIED.repeat(NAMES.size()));
    }

    @Test
    void theModuleFindsLibrariesOnTheClassPath() throws Exception {
        assertThat(probe(NAMES, "-p", FERMATA, "--add-modules=dev.fermata", "-cp", join(PROBE, ALL)))
                .isEqualTo("ran" + CARRIED.repeat(NAMES.size()));
    }

    private String probe(List<String> libraries, String... options) throws Exception {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.add("-XX:TieredStopAtLevel=1");
        command.addAll(List.of(options));
        command.add(Probe.class.getName());
        command.addAll(libraries);
        Path output = folder.resolve("output");
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        builder.environment().remove("JAVA_TOOL_OPTIONS"); // The JVM would announce them.
        Process process = builder.redirectOutput(output.toFile()).start();
        try {
            process.waitFor();
        } finally {
            process.destroyForcibly();
        }
        return Files.readString(output, UTF_8);
    }

    private static String join(String... paths) {
        return String.join(File.pathSeparator, paths);
    }

    private static String pathOf(Class<?>... classes) {
        return Stream.of(classes)
                .map(type -> type.getProtectionDomain().getCodeSource().getLocation())
                .map(url -> Path.of(URI.create(url.toString())).toString())
                .collect(joining(File.pathSeparator));
    }
}
