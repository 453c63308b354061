package dev.fermata.demo.raft;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.sleepMs;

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
        await(sleepMs(random.nextInt(1, 15)));
        state = newState;
        return sleepMs(1);
    }
}
