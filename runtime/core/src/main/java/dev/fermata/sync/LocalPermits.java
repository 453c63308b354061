package dev.fermata.sync;

import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Frame;
import dev.fermata.internal.engine.LoopAffinity;
import dev.fermata.internal.engine.Scheduler;
import java.util.function.Supplier;

/** The permits of one loop. */
final class LocalPermits extends Permits {
    private final LoopAffinity owner =
            new LoopAffinity("For several loops, use AsyncLock.shared() or AsyncSemaphore.shared(n).");

    LocalPermits(int count, Kind kind) {
        super(count, kind);
    }

    @Override
    Coroutine<Permit> acquire() {
        return new Acquire() {
            @Override
            protected boolean suspends(Frame caller) {
                owner.check();
                return takeSpare() ? gives(caller, newPermit()) : parks(caller, waiting.add(new Acquirer()));
            }
        };
    }

    @Override
    int available() {
        owner.check();
        return spare();
    }

    /** Closing a permit may not throw, so another thread is served instead of refused. */
    @Override
    void releaseFromAnyThread(Permit permit) {
        Runnable once = () -> releaseOnce(permit);
        if (!acquiringLoop().runOnLoop(once)) {
            once.run();
        }
    }

    @Override
    void add() {
        // The owner's monitor keeps a loop from adopting it meanwhile.
        synchronized (owner) {
            if (owner.scheduler() == null) {
                release();
                return;
            }
        }
        if (!acquiringLoop().runOnLoop(this::release)) {
            release();
        }
    }

    @Override
    void checkThread() {
        owner.check();
    }

    @Override
    <R> R change(Supplier<R> change) {
        owner.check();
        return change.get();
    }

    @Override
    Permits newBell() {
        return new LocalPermits(0, Kind.BELL);
    }

    @Override
    Scheduler acquiringLoop() {
        return requireNonNull(owner.scheduler());
    }
}
