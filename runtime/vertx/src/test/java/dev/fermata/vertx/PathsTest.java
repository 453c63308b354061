package dev.fermata.vertx;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fermata.vertx.probe.Probe;
import dev.fermata.vertx.probe.RouteProbe;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Starts JVMs that have only what a user must have.
 *
 * @see "Semantics: Vert.x loses nothing"
 */
@NeedsVertx5
final class PathsTest {
    private static final String FERMATA =
            "/(annotations|core|netty|vertx)/target/(classes|fermata)|/fermata-(annotations|runtime|netty)/";
    private static final String VERTX = FERMATA + "|/vertx-core|/io/netty/|/jackson-core/";

    @Test
    void vertxWebIsNotNeeded() throws Exception {
        check("-cp", jars(VERTX) + File.pathSeparator + jars("test-classes"), Probe.OnVertx.class.getName());
    }

    @Test
    void itWorksAsAModule() throws Exception {
        check(
                "-p",
                jars(VERTX),
                "--add-modules=dev.fermata.vertx",
                "-cp",
                jars("test-classes"),
                Probe.OnVertx.class.getName());
    }

    @Test
    void bodiesAreKeptOnTheModulePathToo() throws Exception {
        check(
                "-p",
                jars(VERTX + "|/io/vertx/"),
                "--add-modules=dev.fermata.vertx,io.vertx.web",
                "-cp",
                jars("test-classes"),
                RouteProbe.class.getName());
    }

    @Test
    void withoutVertxOtherTasksAreUnharmed() throws Exception {
        check("-cp", jars(FERMATA + "|test-classes"), Probe.class.getName());
    }

    private static String jars(String pattern) {
        List<String> matching = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(jar ->
                        Pattern.compile(pattern).matcher(jar.replace('\\', '/')).find())
                .filter(jar -> !jar.matches(".*processor.(core.target|[0-9]).*"))
                .toList();
        return String.join(File.pathSeparator, matching);
    }

    private static void check(String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of(arguments));
        command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
        Process jvm = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(jvm.getInputStream().readAllBytes(), UTF_8);

        assertWithMessage(output).that(jvm.waitFor()).isEqualTo(0);
        assertThat(output).contains("it works");
        assertThat(output).doesNotContain("NoClassDefFoundError");
    }
}
