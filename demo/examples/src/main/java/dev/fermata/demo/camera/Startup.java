package dev.fermata.demo.camera;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.waitFor;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import java.io.IOException;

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
            await(waitFor(gather(job("exposure", 0.1), job("colour", 0.2), job("focus", 5.0)), 0.4));
        } catch (TimeoutError e) {
            story.tell("station", "out of time; going on with what is calibrated");
        }
        return done();
    }

    @Async
    Coroutine<Void> selfTest() {
        story.chapter("Self-test: a failing child cancels its siblings");
        try {
            await(gather(job("lens", 0.5), job("battery", 0.8), SimulatedCard.write()));
        } catch (IOException e) {
            // The child's own exception, not a wrapper, and only after its siblings have cleaned up.
            story.tell("station", "self-test failed: " + e.getMessage());
        }
        return done();
    }

    @Async
    private Coroutine<Void> job(String name, double seconds) {
        try {
            await(sleep(seconds));
        } catch (CancelledError e) {
            story.tell(name, "cancelled");
            throw e; // Swallowing it would tell the loop that this job lives on.
        }
        story.tell(name, "ready");
        return done();
    }
}
