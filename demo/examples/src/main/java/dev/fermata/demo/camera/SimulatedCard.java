package dev.fermata.demo.camera;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.sleep;
import static java.time.Duration.ofMillis;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import java.io.IOException;

/** A memory card slot that somebody left empty. */
final class SimulatedCard {
    private SimulatedCard() {}

    @Async
    static Coroutine<Void> write() throws IOException {
        await(sleep(ofMillis(100)));
        throw new IOException("no card in the slot");
    }
}
