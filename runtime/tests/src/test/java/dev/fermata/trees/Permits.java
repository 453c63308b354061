package dev.fermata.trees;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.sync.AsyncLock;
import dev.fermata.sync.AsyncSemaphore;
import dev.fermata.sync.Permit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** The permits of one lock or semaphore. No more may be held than there are, and all must come back. */
final class Permits {
    private final Ledger ledger;
    private final int count;
    private final Supplier<Coroutine<Permit>> acquirer;
    private int holders;

    private Permits(Ledger ledger, int count, Supplier<Coroutine<Permit>> acquirer, BooleanSupplier allAreBack) {
        this.ledger = ledger;
        this.count = count;
        this.acquirer = acquirer;
        ledger.checkAtEnd(allAreBack, "a permit was lost or doubled");
    }

    static Permits ofLock(Ledger ledger) {
        AsyncLock lock = new AsyncLock();
        return new Permits(ledger, 1, lock::acquire, () -> !lock.isLocked());
    }

    static Permits ofSemaphore(Ledger ledger, int count) {
        AsyncSemaphore semaphore = new AsyncSemaphore(count);
        return new Permits(ledger, count, semaphore::acquire, () -> semaphore.available() == count);
    }

    Coroutine<Permit> acquire() {
        return acquirer.get();
    }

    @Async
    Coroutine<Void> holdDuring(World world, Coroutine<?> work) {
        Permit permit = await(world.within(World.PATIENCE_MS, acquire()));
        try {
            ledger.check(++holders <= count, "more tasks hold a permit than there are permits");
            await(work);
            return done();
        } finally {
            holders--;
            permit.close();
        }
    }
}
