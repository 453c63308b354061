package dev.fermata.demo.camera;

import java.time.temporal.ChronoUnit;
import static java.time.Duration.ofMillis;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;

/** An image sensor that hangs on every third frame. */
final class SimulatedSensor {
    private long captures;

    @Async
    Coroutine<Frame> capture() {
        Frame frame = new Frame(++captures);
        boolean hangs = frame.number() % 3 == 0;
        await(sleep(hangs ? ChronoUnit.FOREVER.getDuration() : ofMillis(50)));
        return result(frame);
    }
}
