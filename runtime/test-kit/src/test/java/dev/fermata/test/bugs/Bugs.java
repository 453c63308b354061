package dev.fermata.test.bugs;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.sleep;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.sync.AsyncLock;
import dev.fermata.sync.Permit;
import dev.fermata.test.World;

/** Programs with a planted bug. Each public method is one, and with {@code fixed} it is its own corrected twin. */
public abstract class Bugs {
    public World world;
    public boolean fixed;

    static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise);
        }
    }

    /** Stands for work that awaits so many times. */
    @Async
    static Coroutine<Void> turns(int count) {
        for (int i = 0; i < count; i++) {
            await(sleep(0));
        }
        return done();
    }

    /** Holds the lock around the work, in the corrected twin only. */
    @Async
    @SuppressWarnings({"try", "UnusedVariable"})
    final Coroutine<Void> guarded(AsyncLock lock, Coroutine<Void> work) {
        try (Permit held = fixed ? await(lock.acquire()) : null) {
            return work;
        }
    }

    @Async
    static Coroutine<Void> after(Coroutine<?> first, Coroutine<Void> then) {
        await(first);
        return then;
    }
}
