package dev.fermata.trees;

import static dev.fermata.Asyncio.race;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.suspend;
import static dev.fermata.Asyncio.waitForMs;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.TimeoutError;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * A loop that is the guest of a {@link ManualHost}. Its own timers keep real time, so they are only ever set to zero or
 * {@link #NEVER}. Any other wait is for an event of the host, with a tick for a millisecond.
 */
final class HostedWorld implements World {
    private final ManualHost host = new ManualHost();
    private final Loop loop = Loop.on(host);
    private final Ledger ledger;

    HostedWorld(Ledger ledger) {
        this.ledger = ledger;
    }

    @Override
    public Loop loop() {
        return loop;
    }

    @Override
    public void run(Coroutine<Void> main) {
        CompletableFuture<Void> outcome = loop.submit(main);
        host.runUntilIdle();
        if (outcome.isDone()) {
            outcome.join();
            ledger.check(!host.hasAlarms(), "an alarm was left on the host");
        } else {
            ledger.broken.add("the plan hung: " + loop.dumpTasks());
        }
        CompletableFuture<Void> ending = loop.shutdown();
        host.runUntilIdle();
        ledger.check(ending.isDone() && !ending.isCompletedExceptionally(), "the shutdown hung or failed");
    }

    @Override
    public Coroutine<Void> pause(int ms) {
        return ms == 0 ? sleep(0) : suspend(waiter -> later(ms, () -> waiter.resume(null)));
    }

    @Override
    public <T> Coroutine<T> within(int ms, Coroutine<T> work) {
        if (ms == 0) {
            return waitForMs(work, 0);
        }
        Coroutine<T> expiry = suspend(waiter -> later(ms, () -> waiter.fail(new Expired())));
        return race(work, expiry);
    }

    @Override
    public Duration deadline(int ms) {
        return ms < 2 ? Duration.ZERO : NEVER;
    }

    @Override
    public void later(int ms, Runnable action) {
        host.after(ms, action);
    }

    @Override
    public void afterTurns(int turns, Runnable action) {
        host.after(turns, action);
    }

    @Override
    public boolean isHosted() {
        return true;
    }

    /** Most are never thrown, so none pays for a stack trace. */
    private static final class Expired extends TimeoutError {
        private static final long serialVersionUID = 1L;

        @Override
        public synchronized Throwable fillInStackTrace() {
            return this;
        }
    }
}
