package dev.fermata.demo.camera;

import static dev.fermata.Asyncio.every;

import dev.fermata.AsyncIterator;
import java.time.Duration;

/** A button that somebody presses once a second. */
final class SimulatedButton {
    private SimulatedButton() {}

    static AsyncIterator<Long> presses() {
        return every(Duration.ofSeconds(1));
    }
}
