package dev.fermata.trees;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.getEventLoop;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.waitForMs;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.Promise;
import dev.fermata.annotations.Async;
import dev.fermata.test.Simulation;
import java.time.Duration;

/** A loop in virtual time, on the calling thread. */
final class VirtualWorld implements World {
    private final long schedule;
    private Loop loop = Loop.withVirtualTime();
    private final Ledger ledger;
    private final boolean leavesOrphans;
    private int pendingActions;
    private Duration endTime;

    /** Orphans are the tasks that a cancelled {@code shield} leaves running. */
    VirtualWorld(Ledger ledger, boolean leavesOrphans, long schedule) {
        this.schedule = schedule;
        this.ledger = ledger;
        this.leavesOrphans = leavesOrphans;
    }

    @Override
    public Loop loop() {
        return loop;
    }

    @Override
    public void run(Coroutine<Void> main) {
        if (schedule != 0) {
            Simulation.create().seed(schedule).runs(1).explore(world -> {
                loop = getEventLoop();
                return thenSettle(main);
            });
            return;
        }
        try {
            loop.run(thenDeadlock(main));
        } catch (IllegalStateException deadlock) {
            // Time jumps to any timer that is left before the loop finds that nothing can wake it.
            if (!loop.time().equals(endTime)) {
                ledger.broken.add("a timer was left, or the plan hung: " + deadlock.getMessage());
            }
        }
    }

    @Async
    private Coroutine<Void> thenSettle(Coroutine<Void> main) {
        await(main);
        ledger.check(loop.time().compareTo(NEVER) < 0, "the plan hung");
        if (leavesOrphans) {
            await(sleep(1));
        }
        while (pendingActions > 0) {
            await(sleepMs(1));
        }
        return done();
    }

    @Async
    private Coroutine<Void> thenDeadlock(Coroutine<Void> main) {
        await(thenSettle(main));
        endTime = loop.time();
        await(new Promise<Void>());
        return done();
    }

    @Override
    public Coroutine<Void> pause(int ms) {
        return sleepMs(ms);
    }

    @Override
    public <T> Coroutine<T> within(int ms, Coroutine<T> work) {
        return waitForMs(work, ms);
    }

    @Override
    public Duration deadline(int ms) {
        return Duration.ofMillis(ms);
    }

    @Override
    public void later(int ms, Runnable action) {
        pendingActions++;
        createTask(afterSleeps(ms == 0 ? 0 : 1, ms, action));
    }

    @Override
    public void afterTurns(int turns, Runnable action) {
        pendingActions++;
        createTask(afterSleeps(turns, 0, action));
    }

    @Async
    private Coroutine<Void> afterSleeps(int sleeps, int ms, Runnable action) {
        for (int i = 0; i < sleeps; i++) {
            await(sleepMs(ms));
        }
        pendingActions--;
        action.run();
        return done();
    }

    @Override
    public boolean isHosted() {
        return false;
    }

    @Override
    public boolean keepsOrder() {
        return schedule == 0;
    }
}
