package dev.fermata.internal.engine;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/**
 * The base of a promise. It holds its completion instead of being one: were a class of this package the common
 * supertype of tasks and promises, javac would infer it in users' code, which can't access it.
 */
public abstract class PromiseBase {
    final Cell cell = new Cell();

    protected PromiseBase() {}

    /** Returns false if it was done already. */
    protected final boolean settleWithValue(@Nullable Object value) {
        return cell.trySettle(Completion.SUCCEEDED, value);
    }

    /** Returns false if it was done already. */
    protected final boolean settleWithFailure(Throwable failure, boolean cancellation) {
        return cell.trySettle(cancellation ? Completion.CANCELLED : Completion.FAILED, failure);
    }

    final class Cell extends Completion {
        private volatile @Nullable Scheduler scheduler = Scheduler.running();

        @Override
        @Nullable
        Scheduler owner() {
            Scheduler owner = scheduler;
            return owner != null ? owner : adopt();
        }

        private synchronized @Nullable Scheduler adopt() {
            if (scheduler == null) {
                scheduler = Scheduler.running();
                holdFailure(scheduler);
            }
            return scheduler;
        }

        @Override
        Object future() {
            return PromiseBase.this;
        }

        boolean trySettle(byte ending, @Nullable Object result) {
            Scheduler owner = owner();
            if (owner != null && owner.isOnThisThread()) {
                return settleOnce(ending, result);
            }
            // The lock keeps a loop from adopting it, and parking on it, between the check and the outcome.
            synchronized (this) {
                checkThread();
                return settleOnce(ending, result);
            }
        }

        private boolean settleOnce(byte ending, @Nullable Object result) {
            if (hasEnded()) {
                return false;
            }
            if (ending == FAILED) {
                // Here the failure leaves the task that made it.
                Fibers.traceInRunning((Throwable) requireNonNull(result));
            }
            Waiter first = firstWaiter();
            if (first != null && first.isLoneFiber()) {
                first.wake();
            } else if (first != null) {
                StackHeadroom.require();
            }
            settle(ending, result);
            holdFailure(scheduler);
            return true;
        }

        @Override
        @Nullable
        CancelRelay acceptCancel() {
            Waiter first = firstWaiter();
            settle(CANCELLED, requireNonNull(scheduler).hooks.newCancellation(first == null ? null : first.fiber));
            return null;
        }

        @Override
        void run() {
            reportIfUnawaited();
        }
    }
}
