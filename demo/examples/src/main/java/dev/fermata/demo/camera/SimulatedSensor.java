package dev.fermata.demo.camera;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;
import static java.time.Duration.ofMillis;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import java.time.temporal.ChronoUnit;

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
