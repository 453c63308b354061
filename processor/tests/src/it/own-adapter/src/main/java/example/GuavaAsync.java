package example;

import static com.google.common.util.concurrent.MoreExecutors.directExecutor;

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
import java.util.concurrent.ExecutionException;

public final class GuavaAsync {
    private GuavaAsync() {}

    @AwaitAdapter(via = "from")
    public static <T> T await(ListenableFuture<T> future) {
        throw Adapters.notRewritten();
    }

    public static <T> Coroutine<T> from(ListenableFuture<T> future) {
        return Adapters.listen(future, () -> future.cancel(true), waiting -> {
            Runnable passOn = () -> {
                try {
                    waiting.resume(Futures.getDone(future));
                } catch (ExecutionException | CancellationException e) {
                    waiting.fail(e instanceof ExecutionException ? e.getCause() : e);
                }
            };
            future.addListener(passOn, directExecutor());
        });
    }

    public static <T> Coroutine<T> owned(ListenableFuture<T> future) {
        return Adapters.owned(from(future)); // Only then does a cancel reach a future that isn't an @Async method's.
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
