package dev.fermata.internal.engine;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** The operations on a {@link Completion}. They are static, since its public methods would show on every task. */
public final class Completions {
    private Completions() {}

    /** The completion behind a task or promise, after checking that this thread may touch it. */
    public static Completion of(Object future) {
        Completion completion = unchecked(future);
        completion.checkThread();
        return completion;
    }

    /** The completion behind a task or promise, after checking that the running task may await it. */
    public static Completion toAwait(Object future) {
        Completion completion = unchecked(future);
        completion.checkAwaitable();
        return completion;
    }

    private static Completion unchecked(Object future) {
        return future instanceof Fiber fiber ? fiber : ((PromiseBase) future).cell;
    }

    public static boolean isDone(Completion completion) {
        return completion.hasEnded();
    }

    public static boolean isCancelled(Completion completion) {
        return completion.status == Completion.CANCELLED;
    }

    /** The failure or cancellation that it ended with, or null. */
    public static @Nullable Throwable failure(Completion completion) {
        return completion.failure();
    }

    /** Whether it has ended with a value. */
    public static boolean hasSucceeded(Completion completion) {
        return completion.status == Completion.SUCCEEDED;
    }

    /** Returns the value or throws the failure, which then counts as delivered. */
    public static @Nullable Object resultNow(Completion completion) {
        if (!completion.hasEnded()) {
            throw new IllegalStateException(completion.future() + " is not done. Await it, or check isDone() first.");
        }
        completion.markDelivered();
        Throwable failure = completion.failure();
        if (failure != null) {
            throw Unchecked.rethrow(failure);
        }
        return completion.outcome;
    }

    /** Returns false if it was done already. */
    public static boolean cancel(Completion completion) {
        if (completion.hasEnded()) {
            return false;
        }
        if (!(completion instanceof Fiber fiber) || Fibers.waiter(fiber) != null) {
            StackHeadroom.require();
        }
        requireNonNull(completion.owner()).canceller.cancel(completion);
        return true;
    }

    /** Wakes the listener the moment that the completion ends, or now if it has. */
    public static void listen(Completion completion, Waiter listener) {
        if (completion.hasEnded()) {
            listener.wake();
        } else {
            completion.addWaiter(listener);
        }
    }

    /** Queues the callback when the task has ended. What it throws goes to the exception handler. */
    public static void whenDone(Fiber task, Runnable callback) {
        listen(task, new Waiter() {
            @Override
            protected void woken() {
                task.scheduler.callSoon(callback, task);
            }
        });
    }

    /** Takes charge of its failure: the caller will throw it, return it or {@link #report} it. */
    public static void markDelivered(Completion completion) {
        completion.markDelivered();
    }

    /** Keeps its failure from being reported until nobody can reach it, or the loop ends. */
    public static void holdFailure(Completion completion) {
        completion.holdFailure(completion.owner());
    }

    /** Whether it has failed, and nobody has taken charge of that. */
    public static boolean isUnseenFailure(Completion completion) {
        return completion.isUnseenFailure();
    }

    /** Undoes {@link #holdFailure}. */
    public static void reportSoonUnlessAwaited(Completion completion) {
        completion.releaseFailure();
    }

    /** The task or promise that users know it as. */
    public static Object future(Completion completion) {
        return completion.future();
    }

    /** Whether a {@code CancelledError} has ended it, though nobody cancelled it. */
    public static boolean hasStrayCancel(Completion completion) {
        return completion.hasStrayCancel();
    }

    /** For a waiter that takes a cancelled task as one that was meant to stop. */
    public static void reportIfStrayCancel(Completion completion) {
        if (completion.hasStrayCancel()) {
            completion.report(completion.future() + " ended with a CancelledError, though nobody cancelled it");
        }
    }

    /** Hands its failure to the exception handler, unless it was reported before or is a cancellation. */
    public static void report(Completion completion, String message) {
        completion.report(message);
    }
}
