package dev.fermata.demo.camera;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.sleep;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofSeconds;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import java.io.IOException;
import java.time.Duration;

/** Jobs that run side by side, and the two ways in which a {@code gather} ends early. */
final class Startup {
    private final Story story;

    Startup(Story story) {
        this.story = story;
    }

    @Async
    Coroutine<Void> calibrate() {
        story.chapter("Calibration: one deadline for a whole gather");
        try {
            await(
                    gather(job("exposure", ofMillis(100)), job("colour", ofMillis(200)), job("focus", ofSeconds(5))),
                    ofMillis(400));
        } catch (TimeoutError e) {
            story.tell("station", "out of time; going on with what is calibrated");
        }
        return done();
    }

    @Async
    Coroutine<Void> selfTest() {
        story.chapter("Self-test: a failing child cancels its siblings");
        try {
            await(gather(job("lens", ofMillis(500)), job("battery", ofMillis(800)), SimulatedCard.write()));
        } catch (IOException e) {
            // The child's own exception, not a wrapper, and only after its siblings have cleaned up.
            story.tell("station", "self-test failed: " + e.getMessage());
        }
        return done();
    }

    @Async
    private Coroutine<Void> job(String name, Duration time) {
        try {
            await(sleep(time));
        } catch (CancelledError e) {
            story.tell(name, "cancelled");
            throw e; // Swallowing it would tell the loop that this job lives on.
        }
        story.tell(name, "ready");
        return done();
    }
}
