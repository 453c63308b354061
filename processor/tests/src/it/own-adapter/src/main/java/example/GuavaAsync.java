package example;

import static com.google.common.util.concurrent.MoreExecutors.directExecutor;

import com.google.common.util.concurrent.FutureCallback;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import com.google.common.util.concurrent.SettableFuture;
import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.adapter.Adapters;
import dev.fermata.adapter.Launch;
import dev.fermata.annotations.AwaitAdapter;
import dev.fermata.annotations.ReturnAdapter;
import java.util.concurrent.CancellationException;

public final class GuavaAsync {
    private GuavaAsync() {}

    @AwaitAdapter(via = "from")
    public static <T> T await(ListenableFuture<T> future) {
        throw Adapters.notRewritten();
    }

    public static <T> Coroutine<T> from(ListenableFuture<T> future) {
        return Adapters.listen(future, waiting -> {
            FutureCallback<T> callback = new FutureCallback<>() {
                @Override
                public void onSuccess(T value) {
                    waiting.resume(value);
                }

                @Override
                public void onFailure(Throwable failure) {
                    waiting.fail(failure);
                }
            };
            Futures.addCallback(future, callback, directExecutor());
            waiting.onCancel(() -> future.cancel(false));
        });
    }

    @ReturnAdapter(via = "from")
    public static <T> ListenableFuture<T> start(Coroutine<T> body) {
        SettableFuture<T> future = SettableFuture.create();
        Launch<T> launch = new Launch<>(outcome -> {
            if (outcome instanceof Outcome.Success<T> success) {
                future.set(success.value());
            } else if (outcome instanceof Outcome.Failure<T> failure) {
                if (failure.exception() instanceof CancellationException) {
                    future.cancel(false);
                } else {
                    future.setException(failure.exception());
                }
            }
        });
        future.addListener(launch::cancel, directExecutor()); // It does nothing once the task has ended.
        launch.start(future, body);
        return future;
    }
}
