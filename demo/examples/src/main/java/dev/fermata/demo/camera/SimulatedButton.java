package dev.fermata.demo.camera;

import static dev.fermata.Asyncio.sleep;

import dev.fermata.Coroutine;

/** A button that somebody presses about once a second. */
final class SimulatedButton {
    private SimulatedButton() {}

    static Coroutine<Void> nextPress() {
        return sleep(1.0);
    }
}
