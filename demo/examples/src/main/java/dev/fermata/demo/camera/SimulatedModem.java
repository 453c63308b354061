package dev.fermata.demo.camera;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.sleep;
import static java.time.Duration.ofMillis;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import java.io.IOException;

/** A modem that loses the second of every four transmissions. */
final class SimulatedModem {
    private long transmissions;

    @Async
    Coroutine<Void> send(Frame frame) throws IOException {
        await(sleep(ofMillis(80)));
        if (++transmissions % 4 == 2) {
            throw new IOException("link dropped during " + frame);
        }
        return done();
    }

    /** Needs no {@code @Async}: a plain method may hand a coroutine on. */
    Coroutine<Void> hangUp() {
        return sleep(ofMillis(100));
    }
}
