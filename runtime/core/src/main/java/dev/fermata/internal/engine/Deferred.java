package dev.fermata.internal.engine;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * The base of a promise. It holds its completion instead of being one: were a class of this package the common
 * supertype of tasks and promises, javac would infer it in users' code, which can't access it.
 */
public abstract class Deferred {
    final Cell cell = new Cell();

    protected Deferred() {}

    /** Returns false if it was done already. */
    protected final boolean settleWithValue(@Nullable Object value) {
        return cell.trySettle(Completion.SUCCEEDED, value);
    }

    /** Returns false if it was done already. */
    protected final boolean settleWithFailure(Throwable failure, boolean cancellation) {
        return cell.trySettle(cancellation ? Completion.CANCELLED : Completion.FAILED, failure);
    }

    final class Cell extends Completion {
        private @Nullable Scheduler scheduler = Scheduler.running();

        @Override
        @Nullable
        Scheduler owner() {
            if (scheduler == null) {
                scheduler = Scheduler.running();
                holdFailure(scheduler);
            }
            return scheduler;
        }

        @Override
        Object future() {
            return Deferred.this;
        }

        boolean trySettle(byte ending, @Nullable Object result) {
            checkThread();
            if (hasEnded()) {
                return false;
            }
            if (ending == FAILED) {
                // Here the failure leaves the task that made it.
                AsyncTraces.spliceIntoRunning((Throwable) requireNonNull(result));
            }
            settle(ending, result);
            holdFailure(scheduler);
            return true;
        }

        @Override
        @Nullable
        Relay acceptCancel() {
            Throwable cancellation = requireNonNull(scheduler).host.newCancellation();
            Waiter first = firstWaiter();
            if (first != null && first.fiber != null) {
                cancellation.setStackTrace(AsyncTraces.waitingAt(first.fiber.frame));
            }
            settle(CANCELLED, cancellation);
            return null;
        }

        @Override
        void run() {
            reportIfUnawaited();
        }
    }
}
