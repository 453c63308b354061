package dev.fermata.rules.driver;

import static com.google.common.truth.Truth.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Sends real signals to a child JVM. It needs GNU env, to undo the ignored SIGINT that a background job inherits.
 *
 * @see "Semantics: Ctrl-C cancels main"
 * @see "Semantics: SIGTERM allows a grace"
 */
@EnabledOnOs(OS.LINUX)
final class SignalRulesTest {
    private static final int KILLED_BY_SIGINT = 130;
    private static final int KILLED_BY_SIGTERM = 143;

    private Process child;
    private BufferedReader output;

    private void start(String mode) throws IOException {
        child = new ProcessBuilder(
                        "env",
                        "--default-signal=INT",
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        SignalledProgram.class.getName(),
                        mode)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        output = child.inputReader(StandardCharsets.UTF_8);
        assertThat(output.readLine()).isEqualTo("ready");
    }

    private void send(String signal) throws IOException, InterruptedException {
        new ProcessBuilder("sh", "-c", "kill -" + signal + " " + child.pid())
                .start()
                .waitFor();
    }

    private void startCleaning(String mode, String signal) throws IOException, InterruptedException {
        start(mode);
        send(signal);
        assertThat(output.readLine()).isEqualTo("cleaning");
    }

    private void assertEnds(int status, String... lastLines) throws InterruptedException {
        assertThat(output.lines().toList()).containsExactlyElementsIn(lastLines).inOrder();
        assertThat(child.waitFor()).isEqualTo(status);
    }

    @AfterEach
    void killChild() {
        child.destroyForcibly();
    }

    @Test
    void ctrlCCleansUpMainThenTheRestAndRunThrows() throws Exception {
        startCleaning("plain", "INT");
        assertEnds(0, "main cleaned up", "background cleaned up", "KeyboardInterrupt");
    }

    @Test
    void aSecondCtrlCDoesNotWaitForTheCleanup() throws Exception {
        startCleaning("endless cleanup", "INT");
        send("INT");
        assertEnds(0, "KeyboardInterrupt");
    }

    @Test
    void aFurtherCtrlCEndsAJvmWhoseLoopIsBlocked() throws Exception {
        startCleaning("blocked cleanup", "INT");
        // Signals that arrive close together may merge, so it presses until the child has gone.
        do {
            send("INT");
        } while (!child.waitFor(200, TimeUnit.MILLISECONDS));
        assertEnds(KILLED_BY_SIGINT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"after run", "other thread"})
    void sigintIsTheJvmsExceptDuringARunOnTheMainThread(String mode) throws Exception {
        start(mode);
        send("INT");
        assertEnds(KILLED_BY_SIGINT);
    }

    @Test
    void sigtermCleansUpAndKeepsTheUsualStatus() throws Exception {
        startCleaning("plain", "TERM");
        assertThat(output.readLine()).isEqualTo("main cleaned up");
        assertThat(output.readLine()).isEqualTo("background cleaned up");
        assertThat(child.waitFor()).isEqualTo(KILLED_BY_SIGTERM);
    }

    @Test
    void sigtermWaitsNoLongerThanTheGracePeriod() throws Exception {
        startCleaning("endless cleanup", "TERM");
        assertEnds(KILLED_BY_SIGTERM);
    }

    @Test
    void systemExitInsideATaskDoesNotHang() throws Exception {
        start("exit");
        assertEnds(7);
    }
}
