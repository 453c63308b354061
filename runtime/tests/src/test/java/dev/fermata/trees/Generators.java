package dev.fermata.trees;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.emit;
import static dev.fermata.Asyncio.end;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;

import dev.fermata.AsyncCloseable;
import dev.fermata.AsyncIterator;
import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import java.util.concurrent.atomic.AtomicInteger;

/** Generators that are finished, left early, cancelled or abandoned. */
final class Generators {
    private final Ledger ledger;
    private final World world;
    private final Cleanups cleanups;

    Generators(Ledger ledger, World world, Cleanups cleanups) {
        this.ledger = ledger;
        this.world = world;
        this.cleanups = cleanups;
    }

    /** Emits 1, does its work, and emits 2. Its visit checks that its cleanup ends before its consumer does. */
    @Async
    AsyncIterator<Integer> generate(Ledger.Visit consumer, Coroutine<?> work, Coroutine<?> cleanup) {
        Ledger.Visit visit = ledger.new Visit(consumer);
        Throwable leaving = null;
        try {
            emit(1);
            await(work);
            emit(2);
            return end();
        } catch (RuntimeException | CancelledError thrown) {
            leaving = thrown;
            throw thrown;
        } finally {
            try {
                await(cleanups.excusing(leaving, cleanup));
            } finally {
                visit.leave();
            }
        }
    }

    /** By its time, the plan leaves after the first item or the second, or goes to the end. */
    @Async
    Coroutine<Void> consume(Plan plan, AsyncIterator<Integer> generator, Coroutine<?> onFirstItem) {
        int count = 0;
        for (int item : awaitEach(plan.isOdd() ? delegateTo(generator) : generator)) {
            ledger.check(item == ++count, "a generator skipped or repeated an item");
            if (item == 1) {
                await(onFirstItem);
            }
            if (item > plan.ms()) {
                return done();
            }
        }
        ledger.check(count == 2, "a generator ended early");
        return done();
    }

    @Async
    private AsyncIterator<Integer> delegateTo(AsyncIterator<Integer> other) {
        return other;
    }

    @Async
    @SuppressWarnings({"try", "UnusedVariable"}) // The resource is not named in its block.
    Coroutine<Void> consumeWithDeadline(int ms, AsyncIterator<Integer> generator) {
        try (AsyncCloseable stopper = failure -> generator.stop()) {
            await(generator.next());
            await(world.within(ms, next(generator)));
        }
        return done();
    }

    @Async
    private Coroutine<Void> next(AsyncIterator<Integer> generator) {
        try {
            await(generator.next());
            return done();
        } catch (CancelledError cancel) {
            ledger.check(await(refusesNext(generator)), "a cancelled generator passed for finished");
            throw cancel;
        }
    }

    @Async
    private static Coroutine<Boolean> refusesNext(AsyncIterator<Integer> generator) {
        try {
            await(generator.next());
            return result(false);
        } catch (IllegalStateException advice) {
            return result(true);
        }
    }

    @Async
    Coroutine<Void> abandon() {
        AsyncIterator<Integer> generator = abandoned();
        // If the garbage collector could start its cleanup, a seed would not always give the same run.
        ledger.keep(generator);
        await(generator.next());
        return done();
    }

    @Async
    private AsyncIterator<Integer> abandoned() {
        AtomicInteger cleanupsRun = new AtomicInteger();
        ledger.checkAtEnd(() -> cleanupsRun.get() == 1, "an abandoned generator didn't finish its finally once");
        try {
            emit(1);
            return end();
        } finally {
            await(sleep(0));
            cleanupsRun.incrementAndGet();
        }
    }
}
