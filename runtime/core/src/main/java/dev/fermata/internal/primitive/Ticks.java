package dev.fermata.internal.primitive;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;

import dev.fermata.AsyncIterator;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.LoopAffinity;
import dev.fermata.internal.engine.Nanos;
import dev.fermata.internal.engine.Scheduler;
import java.util.Optional;

/** Waits by the loop's clock. It is no generator, since a cancel must leave it usable. */
public final class Ticks implements AsyncIterator<Long> {
    private final LoopAffinity owner = new LoopAffinity();
    private final long period;
    private long start = -1;
    private long last;

    /** The tick that was waited for last. A cancelled wait leaves it to the next. */
    private long awaited;

    private Ticks(long period) {
        this.period = period;
    }

    public static AsyncIterator<Long> every(long period) {
        if (period == 0) {
            throw new IllegalArgumentException("The period must be longer than zero");
        }
        return new Ticks(period);
    }

    @Async
    public static Coroutine<Void> sleepUntil(long loopTime) {
        return new Sleep(Nanos.until(loopTime, now()));
    }

    private static long now() {
        return Scheduler.of(Fibers.current()).clock().now();
    }

    @Async
    @Override
    public Coroutine<Optional<Long>> next() {
        owner.check();
        if (start < 0) {
            start = now();
        }
        long tick;
        do {
            boolean isLeftOver = awaited > last;
            tick = isLeftOver ? awaited : Math.max(last + 1, -Math.floorDiv(start - now(), period));
            awaited = tick;
            long time = tick > (Nanos.FOREVER - start) / period ? Nanos.FOREVER : start + tick * period;
            if (!isLeftOver || time > now()) {
                await(sleepUntil(time));
            }
        } while (tick <= last); // Another consumer has had it.
        last = tick;
        return result(Optional.of(tick));
    }
}
