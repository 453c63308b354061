package dev.fermata.demo.camera;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fermata.CancelledError;
import dev.fermata.Outcome;
import dev.fermata.test.Simulation;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Test;

/** The unchanged station, in any order of turns and with a cancel at any await. */
final class SimulatedStationTest {
    @Test
    void itAlwaysShutsDownInOrder() {
        Simulation.create()
                .runs(3_000)
                .explore(world -> async(() -> {
                    ByteArrayOutputStream printed = new ByteArrayOutputStream();
                    CameraStation station = new CameraStation(new PrintStream(printed, true, UTF_8));
                    Outcome<Void> outcome = await(world.cancelAnywhere(station.operate(CameraStation.SHORT_SHIFT)));

                    if (outcome instanceof Outcome.Failure<Void> failure) {
                        assertThat(failure.exception()).isInstanceOf(CancelledError.class);
                    }
                    String story = printed.toString(UTF_8);
                    if (story.contains("At work")) {
                        assertThat(story.strip()).endsWith("powered off");
                    }
                    if (story.contains("captured")) {
                        assertThat(story).contains("hung up");
                    }
                }));
    }
}
