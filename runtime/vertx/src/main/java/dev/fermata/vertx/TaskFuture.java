package dev.fermata.vertx;

import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.adapter.Adapters;
import dev.fermata.adapter.Launch;
import dev.fermata.vertx.internal.Contexts;
import io.vertx.core.AsyncResult;
import io.vertx.core.Completable;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.impl.future.FutureImpl;
import io.vertx.core.internal.ContextInternal;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes the future of a task. */
final class TaskFuture {
    private static final boolean CAN_GUARD = canGuard();

    private TaskFuture() {}

    static <T extends @Nullable Object> Future<T> start(Coroutine<T> body) {
        if (CAN_GUARD) {
            return Guarded.start(body);
        }
        Promise<T> promise = Contexts.promise(Vertx.currentContext());
        if (WatchedFuture.IS_POSSIBLE) {
            WatchedFuture<T> watched = new WatchedFuture<>(promise);
            launch(watched.standIn, body, promise::tryComplete, watched::fail);
            return watched.standIn;
        }
        launch(promise.future(), body, promise::tryComplete, promise::tryFail);
        return promise.future();
    }

    private static <T extends @Nullable Object> void launch(
            Future<T> future, Coroutine<T> body, Consumer<T> onValue, Consumer<Throwable> onFailure) {
        Launch<T> launch = new Launch<>(outcome -> {
            if (outcome instanceof Outcome.Success<T> success) {
                onValue.accept(success.value());
            } else if (outcome instanceof Outcome.Failure<T> failure) {
                onFailure.accept(failure.exception());
            }
        });
        launch.start(future, body);
    }

    /** The superclass is no API: Vert.x's module doesn't export it, and it differs in other versions, such as 4.5. */
    private static boolean canGuard() {
        try {
            return Guarded.links();
        } catch (LinkageError inaccessible) {
            return false;
        }
    }

    /**
     * Refuses a blocking wait on a loop's thread, which its task may need in order to end. Vert.x checks only its own threads
     * and has no hook for others. It also notices whether anybody looks at a failure. A wrapper won't do, because {@code
     * compose} casts to Vert.x's own class.
     */
    private static final class Guarded<T extends @Nullable Object> extends FutureImpl<T> {
        private final AtomicBoolean isFailureSeen = new AtomicBoolean();

        private Guarded(@Nullable ContextInternal context) {
            super(context);
        }

        static boolean links() {
            Guarded<Boolean> trial = new Guarded<>(null);
            return trial.tryComplete(true) && !trial.tryFail(new IllegalStateException());
        }

        static <T extends @Nullable Object> Future<T> start(Coroutine<T> body) {
            Guarded<T> future = new Guarded<>(ContextInternal.current());
            launch(future, body, future::tryComplete, future::fail);
            return future;
        }

        private void fail(Throwable failure) {
            tryFail(failure);
            Adapters.reportUnlessSeen(this, failure, isFailureSeen::get);
        }

        @Override
        public void addListener(Completable<? super T> listener) {
            isFailureSeen.set(true);
            super.addListener(listener);
        }

        /** An await may have left by the time of the failure. If it hasn't, it asks for the cause. */
        @Override
        public Future<T> onComplete(Handler<AsyncResult<T>> handler) {
            if (!(handler instanceof FutureListener)) {
                return super.onComplete(handler);
            }
            super.addListener((value, failure) -> handler.handle(this));
            return this;
        }

        @Override
        public synchronized Throwable cause() {
            if (failed()) {
                isFailureSeen.set(true);
            }
            return super.cause();
        }

        @Override
        public T await() {
            checkMayBlock();
            return super.await();
        }

        @Override
        public T await(long timeout, TimeUnit unit) throws TimeoutException {
            checkMayBlock();
            return super.await(timeout, unit);
        }

        private void checkMayBlock() {
            if (!isComplete() && Adapters.isLoopThread()) {
                throw new IllegalStateException(
                        "future.await() would block " + Thread.currentThread().getName()
                                + ", which runs a Fermata loop, and could deadlock. Write await(future) in async code, or move"
                                + " the blocking code into toThread(...).");
            }
        }
    }
}
