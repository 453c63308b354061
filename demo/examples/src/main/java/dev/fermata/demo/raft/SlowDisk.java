package dev.fermata.demo.raft;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.sleep;
import static java.time.Duration.ofMillis;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import java.util.Random;

/** A disk in memory, whose writes leave time for a crash both before and after they take effect. */
final class SlowDisk implements Disk {
    private final Random random;
    private State state = State.BLANK;

    SlowDisk(Random random) {
        this.random = random;
    }

    @Override
    public State read() {
        return state;
    }

    @Async
    @Override
    public Coroutine<Void> write(State newState) {
        await(sleep(ofMillis(random.nextInt(1, 15))));
        state = newState;
        return sleep(ofMillis(1));
    }
}
