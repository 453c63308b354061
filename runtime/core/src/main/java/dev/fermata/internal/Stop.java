package dev.fermata.internal;

import dev.fermata.AsyncIterator;
import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Fiber;
import org.jspecify.annotations.Nullable;

/** Stops the iterator of an {@code awaitEach} that is left early, and loses no failure or cancel on the way. */
final class Stop extends Coroutine<Void> {
    private final AsyncIterator<?> iterator;
    private final @Nullable Throwable leftBy;

    Stop(AsyncIterator<?> iterator, @Nullable Throwable leftBy) {
        this.iterator = iterator;
        this.leftBy = leftBy;
    }

    @Override
    protected @Nullable Object step(Fiber fiber) throws Throwable {
        try {
            return state == 0 && suspendsFor(iterator.stop()) ? null : takeOutcome();
        } catch (Throwable failure) {
            if (leftBy == null || leftBy.equals(failure)) {
                throw failure;
            }
            if (!(failure instanceof CancelledError)) {
                leftBy.addSuppressed(failure);
                return null;
            }
            for (Throwable lost :
                    leftBy instanceof CancelledError ? leftBy.getSuppressed() : new Throwable[] {leftBy}) {
                failure.addSuppressed(lost);
            }
            throw failure;
        }
    }
}
