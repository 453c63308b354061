package dev.fermata.internal.io;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.waitFor;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.primitive.Operation;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * A task that finishes what a {@code close()} couldn't without blocking. A program often ends just after a close, so the
 * end of the loop leaves it the shutdown grace. As an operation, it gets that even if it has yet to start.
 */
public final class BackgroundClose extends Operation<Void> {
    private final Supplier<Coroutine<Void>> rest;
    private final Runnable atLast;

    private BackgroundClose(Supplier<Coroutine<Void>> rest, Runnable atLast) {
        this.rest = rest;
        this.atLast = atLast;
    }

    /** The rest is asked for again after a cancel, and must then go on from where it was. */
    public static void start(String name, Supplier<Coroutine<Void>> rest, Runnable atLast) {
        createTask(new BackgroundClose(rest, atLast)).named(name);
    }

    @Async
    @Override
    protected Coroutine<Void> run() {
        try {
            return rest.get();
        } catch (CancelledError cancel) {
            await(withinGrace());
            throw cancel;
        } finally {
            atLast.run();
        }
    }

    @Async
    private Coroutine<Void> withinGrace() {
        long grace = Scheduler.of(Fibers.current()).graceNanos();
        try {
            // The rest of it is for the code after run(), before SIGTERM's time is up.
            return waitFor(rest.get(), Duration.ofNanos(grace - grace / 10));
        } catch (TimeoutError stuck) {
            return done();
        }
    }
}
