package dev.fermata.demo;

import static com.google.common.truth.Truth.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the demo as users do, in a JVM of its own. */
final class MainTest {
    private Process demo;

    @AfterEach
    void stopTheDemo() {
        demo.destroyForcibly();
    }

    @Test
    void withNoArgumentsTheCameraStationRunsAndEnds() throws Exception {
        start(List.of());

        assertThat(rest(demo.inputReader(UTF_8))).endsWith("powered off");
        assertThat(demo.waitFor()).isEqualTo(0);
    }

    @Test
    void helpPrintsUsage() throws Exception {
        start(List.of(), "--help");

        assertThat(rest(demo.inputReader(UTF_8))).startsWith("Usage:");
        assertThat(demo.waitFor()).isEqualTo(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"--for-ever", "camera --forever twice", "kv 70000", "fetch ftp://127.0.0.1/"})
    void unknownArgumentsGetUsageAndAFailingStatus(String arguments) throws Exception {
        start(List.of(), arguments.split(" ", -1));

        assertThat(rest(demo.inputReader(UTF_8))).isEmpty();
        assertThat(rest(demo.errorReader(UTF_8))).contains("Unknown arguments: " + arguments + "\nUsage:");
        assertThat(demo.waitFor()).isEqualTo(2);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void foreverRunsUntilCtrlCAndCleansUpInView() throws Exception {
        // A build that runs as a background job ignores SIGINT, and the demo would inherit that.
        start(List.of("env", "--default-signal=INT"), "--forever");
        BufferedReader story = demo.inputReader(UTF_8);
        assertThat(story.lines().anyMatch(line -> line.endsWith("captured frame 7")))
                .isTrue();

        pressCtrlC();

        assertThat(rest(story)).containsMatch("(?s)Shutdown.*stopped watching.*hung up.*powered off.*Interrupted");
        assertThat(demo.waitFor()).isEqualTo(130);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void theKeyValueServerAnswersAndClosesItsClientsOnCtrlC() throws Exception {
        start(List.of("env", "--default-signal=INT"), "kv", "0");
        BufferedReader output = demo.inputReader(UTF_8);
        int port = Integer.parseInt(output.readLine().replaceAll(".* -p | ping", ""));
        try (Socket client = new Socket(InetAddress.getLoopbackAddress(), port)) {
            client.getOutputStream().write("PING\r\n".getBytes(UTF_8));
            assertThat(client.getInputStream().readNBytes(7)).isEqualTo("+PONG\r\n".getBytes(UTF_8));

            pressCtrlC();

            assertThat(client.getInputStream().read()).isEqualTo(-1);
        }
        assertThat(rest(output)).startsWith("Stopped. Clients still connected: 0");
        assertThat(demo.waitFor()).isEqualTo(130);
    }

    private void pressCtrlC() throws Exception {
        assertThat(new ProcessBuilder("sh", "-c", "kill -INT " + demo.pid())
                        .start()
                        .waitFor())
                .isEqualTo(0);
    }

    private void start(List<String> launcher, String... arguments) throws IOException {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        List<String> command = new ArrayList<>(launcher);
        command.addAll(List.of(java, "-cp", System.getProperty("java.class.path"), Main.class.getName()));
        command.addAll(List.of(arguments));
        demo = new ProcessBuilder(command).start();
    }

    private static String rest(BufferedReader output) {
        return output.lines().collect(Collectors.joining("\n"));
    }
}
