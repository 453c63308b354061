package dev.fermata.trees;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;

import dev.fermata.AsyncCloseable;
import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import java.util.Objects;

/** Cleanup that awaits, and so may fail or be cancelled while a failure is on its way out. */
final class Cleanups {
    private final Ledger ledger;

    Cleanups(Ledger ledger) {
        this.ledger = ledger;
    }

    @Async
    Coroutine<Void> withFinally(Coroutine<?> work, Coroutine<?> cleanup) {
        Throwable leaving = null;
        try {
            await(work);
            return done();
        } catch (RuntimeException | CancelledError thrown) {
            leaving = thrown;
            throw thrown;
        } finally {
            await(excusing(leaving, cleanup));
        }
    }

    /** A failure of a {@code finally} replaces the one that was leaving, as in any Java code. A cancel must not. */
    @Async
    Coroutine<Void> excusing(Throwable leaving, Coroutine<?> cleanup) {
        try {
            await(cleanup);
            return done();
        } catch (RuntimeException replacement) {
            ledger.see(leaving);
            throw replacement;
        }
    }

    @Async
    Coroutine<Void> withResource(Coroutine<?> work, Coroutine<?> cleanup) {
        Resource resource = new Resource(cleanup);
        try (resource) {
            try {
                await(work);
            } catch (RuntimeException | CancelledError thrown) {
                resource.leaving = thrown;
                throw thrown;
            }
        } finally {
            ledger.check(resource.closes == 1, "closeAsync was not called exactly once");
        }
        return done();
    }

    /** Cleanup that only a second cancel may cut, given how many can reach it. */
    @Async
    @SuppressWarnings("Finally") // It only rethrows.
    Coroutine<Void> tidy(World world, int ms, int cancels, Runnable step) {
        try {
            await(world.pause(ms));
            return done();
        } finally {
            try {
                await(world.pause(1));
                step.run();
                await(world.pause(ms));
            } catch (CancelledError cut) {
                ledger.check(cancels > 1, "one cancel cut a cleanup");
                throw cut;
            }
        }
    }

    private final class Resource implements AsyncCloseable {
        private final Coroutine<?> cleanup;
        private Throwable leaving;
        private int closes;

        Resource(Coroutine<?> cleanup) {
            this.cleanup = cleanup;
        }

        @Override
        @Async
        public Coroutine<Void> closeAsync(Throwable failure) {
            closes++;
            ledger.check(Objects.equals(failure, leaving), "closeAsync was not given what the body threw");
            await(cleanup);
            return done();
        }
    }
}
