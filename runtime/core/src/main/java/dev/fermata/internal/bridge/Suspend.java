package dev.fermata.internal.bridge;

import static java.util.Objects.requireNonNull;

import dev.fermata.Continuation;
import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Fiber;
import dev.fermata.internal.engine.Fibers;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.loop.LoopCore;
import dev.fermata.internal.loop.RemoteTask;
import dev.fermata.internal.primitive.Failures;
import dev.fermata.internal.primitive.Finished;
import dev.fermata.internal.primitive.FutureWait;
import dev.fermata.internal.primitive.Operation;
import dev.fermata.internal.primitive.Sleep;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Starts something outside the loop, and waits for its callback. */
public final class Suspend<T extends @Nullable Object> extends Operation<T> implements FutureWait {
    /** A future's work is under way already, so a cancel must reach it and its value must be seen to. */
    private final boolean isFuture;

    private final String subject;
    private @Nullable Object future;
    private @Nullable Consumer<? super ContinuedCallback<T>> start;
    private @Nullable Consumer<? super T> discarder;

    /** Null for a future that has no cancel of its own. The task behind that may have. */
    private @Nullable Runnable cancel;

    private boolean isOwned;

    private Suspend(
            boolean isFuture, String subject, @Nullable Object future, Consumer<? super ContinuedCallback<T>> start) {
        this.isFuture = isFuture;
        this.subject = subject;
        this.future = future;
        this.start = requireNonNull(start, "start");
    }

    /** See {@link dev.fermata.Asyncio#suspend}. The subject is what a dump says that the task waits for. */
    public static <T extends @Nullable Object> Coroutine<T> of(String subject, Consumer<Continuation<T>> start) {
        return new Suspend<>(false, subject, null, start);
    }

    /** See {@link dev.fermata.adapter.Adapters#listen}. */
    public static <T extends @Nullable Object> Coroutine<T> future(
            String subject, @Nullable Object future, Consumer<Continuation<T>> start) {
        return new Suspend<>(true, subject, future, start);
    }

    /** See {@link dev.fermata.adapter.Adapters#listen(Object, Runnable, Consumer)}. */
    public static <T extends @Nullable Object> Coroutine<T> cancellable(
            Object future, Runnable cancel, Consumer<Continuation<T>> start) {
        Suspend<T> wait = new Suspend<>(true, "a future", future, start);
        wait.cancel = cancel;
        return wait;
    }

    static <T extends @Nullable Object> Coroutine<T> stage(
            CompletionStage<T> stage, Consumer<ContinuedCallback<T>> start) {
        return new Suspend<>(true, "a CompletionStage", stage, start);
    }

    @Override
    public void own() {
        isOwned = true;
    }

    @Override
    protected Coroutine<T> run() {
        Fiber awaiter = Fibers.current();
        Consumer<? super ContinuedCallback<T>> once = requireNonNull(start);
        RemoteTask<?> behind = future == null
                ? null
                : LoopCore.of(Scheduler.of(awaiter)).remoteTasks.get(future);
        Runnable cancelFuture = isOwned ? cancel : null;
        start = null;
        future = null;
        cancel = null;
        if (!isFuture && Fibers.isCancelDue(awaiter)) {
            return Sleep.untilCancelStrikes();
        }
        var callback = new ContinuedCallback<T>(awaiter, isFuture, subject, hasOnDiscard() ? this::discard : null);
        if (behind != null) {
            behind.adoptInto(callback.family());
            if (isOwned && cancelFuture == null) {
                callback.onCancel(behind::cancel);
            }
        }
        Coroutine<T> next = callback.start(
                cancelFuture == null
                        ? once
                        : waiting -> {
                            once.accept(waiting);
                            waiting.onCancel(cancelFuture);
                        });
        discarder = callback.discarder();
        return next;
    }

    /** If nothing has begun, there is nothing to stop. */
    @Override
    protected Coroutine<T> runCancelled() {
        if (isFuture) {
            return run();
        }
        start = null;
        return Finished.withFailure(Failures.cancellation());
    }

    @Override
    protected void discardByDefault(@Nullable Object value) {
        if (discarder != null) {
            discarder.accept(Unchecked.<T>cast(value));
        }
    }
}
