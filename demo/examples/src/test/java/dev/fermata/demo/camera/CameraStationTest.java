package dev.fermata.demo.camera;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.waitFor;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Loop;
import dev.fermata.TimeoutError;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import org.junit.jupiter.api.Test;

final class CameraStationTest {
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private final CameraStation station = new CameraStation(new PrintStream(printed, true, UTF_8));

    @Test
    void aShortShiftTellsTheWholeStory() {
        Loop.withVirtualTime().run(station.operate(CameraStation.SHORT_SHIFT));

        assertThat(story()).isEqualTo("""

                Calibration: one deadline for a whole gather
                  0.10 s  exposure  ready
                  0.20 s  colour    ready
                  0.40 s  focus     cancelled
                  0.40 s  station   out of time; going on with what is calibrated

                Self-test: a failing child cancels its siblings
                  0.50 s  lens      cancelled
                  0.50 s  battery   cancelled
                  0.50 s  station   self-test failed: no card in the slot

                At work: a timeout on each frame, and two tasks in the background
                  0.85 s  camera    captured frame 1
                  0.93 s  uplink    sent frame 1
                  1.15 s  camera    captured frame 2
                  1.23 s  uplink    link dropped during frame 2; retrying
                  1.36 s  uplink    sent frame 2
                  1.50 s  button    press 1; saving to the card
                  1.60 s  camera    no frame in 200 ms; skipping it
                  1.60 s  handler   nobody awaited task 'save', which failed: no card in the slot
                  1.75 s  camera    captured frame 4
                  1.83 s  uplink    sent frame 4
                  2.05 s  camera    captured frame 5
                  2.13 s  uplink    sent frame 5

                Shutdown: cancel the background tasks, then wait for their cleanup
                  2.30 s  button    stopped watching
                  2.40 s  uplink    hung up; frames unsent: 0
                  2.40 s  station   powered off
                """);
    }

    @Test
    void aCancelInTheMiddleOfASendShutsDownInOrder() {
        operateFor(Duration.ofMillis(900));

        assertThat(story()).endsWith("""
                  0.85 s  camera    captured frame 1

                Shutdown: cancel the background tasks, then wait for their cleanup
                  0.90 s  button    stopped watching
                  1.00 s  uplink    hung up; frames unsent: 1
                  1.00 s  station   powered off
                """);
    }

    @Test
    void aCancelDuringStartupIsNotTakenForTheCalibrationDeadline() {
        operateFor(Duration.ofMillis(300));

        assertThat(story()).endsWith("  0.30 s  focus     cancelled\n");
    }

    @Test
    void theUplinkKeepsUpForAnHour() {
        operateFor(Duration.ofHours(1));

        assertThat(story()).containsMatch("3600.10 s  uplink    hung up; frames unsent: [01]\n");
    }

    private void operateFor(Duration time) {
        Loop loop = Loop.withVirtualTime();
        assertThrows(TimeoutError.class, () -> loop.run(waitFor(station.operate(CameraStation.FOREVER), time)));
    }

    private String story() {
        return printed.toString(UTF_8).replace(System.lineSeparator(), "\n");
    }
}
