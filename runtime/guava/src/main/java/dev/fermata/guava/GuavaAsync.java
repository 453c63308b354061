package dev.fermata.guava;

import static com.google.common.util.concurrent.MoreExecutors.directExecutor;
import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ListenableFuture;
import dev.fermata.Asyncio;
import dev.fermata.Block;
import dev.fermata.Coroutine;
import dev.fermata.adapter.Adapters;
import dev.fermata.annotations.AsyncBuilder;
import dev.fermata.annotations.AwaitAdapter;
import dev.fermata.annotations.FinishedValue;
import dev.fermata.annotations.ReturnAdapter;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Guava's futures in async code, meant for {@code import static dev.fermata.guava.GuavaAsync.*} beside that of {@link
 * Asyncio}.
 *
 * <pre>{@code
 * @Async
 * ListenableFuture<Page> page(String id) {
 *     User user = await(cache.user(id));
 *     return immediateFuture(new Page(user, await(owned(stub.recentOrders(user)))));
 * }
 * }</pre>
 */
@SuppressWarnings("DoNotCallSuggester") // The processor replaces the calls of the methods that always throw.
public final class GuavaAsync {
    private GuavaAsync() {}

    /**
     * Waits for a future while other tasks run, then returns its value or throws its failure as itself. Only for async code.
     *
     * <p>A cancel of the task ends the wait, and leaves the future to whoever else holds it. One that comes straight from an
     * {@code @Async} method is {@link #owned}.
     */
    @AwaitAdapter(via = "from")
    public static <T extends @Nullable Object> T await(ListenableFuture<T> future) {
        throw Adapters.notRewritten();
    }

    /** {@link #await(ListenableFuture)} and {@link Asyncio#mayThrow} in one. */
    @AwaitAdapter(via = "from")
    public static <T extends @Nullable Object, X extends Throwable> T await(
            ListenableFuture<T> future, Class<X> mayThrow) throws X {
        throw Adapters.notRewritten();
    }

    /** Awaits with a deadline. It is short for {@code await(waitFor(from(future), timeout))}. */
    @AwaitAdapter(via = "from")
    public static <T extends @Nullable Object> T await(ListenableFuture<T> future, Duration timeout) {
        throw Adapters.notRewritten();
    }

    /** Makes the lambda async code, and starts it as the body of an {@code @Async} method would. */
    @AsyncBuilder
    public static <T extends @Nullable Object> ListenableFuture<T> asyncListenable(Callable<T> lambda) {
        throw Adapters.notRewritten();
    }

    /** As {@link #asyncListenable(Callable)}, for a lambda with no value. */
    @AsyncBuilder
    public static ListenableFuture<Void> asyncListenable(Block lambda) {
        throw Adapters.notRewritten();
    }

    /** A coroutine that awaits the future, for {@code gather}, {@code race} and the like. */
    public static <T extends @Nullable Object> Coroutine<T> from(ListenableFuture<T> future) {
        return Adapters.listen(future, () -> Watch.cancelUnlessAwaited(future), waiter -> Watch.join(future, waiter));
    }

    /**
     * As {@link #from(ListenableFuture)}, for a value that has to be released. A cancel leaves the future running. If its value
     * then comes, or a {@code gather} or {@code race} doesn't pass it on, that goes to {@code onDiscard} on the loop's thread.
     * A failure that comes after a cancel goes to the loop's exception handler.
     */
    public static <T extends @Nullable Object> Coroutine<T> from(
            ListenableFuture<T> future, Consumer<? super T> onDiscard) {
        requireNonNull(future, "Can't await null");
        CompletableFuture<T> stage = new CompletableFuture<>();
        future.addListener(() -> Watch.read(future, stage::complete, stage::completeExceptionally), directExecutor());
        return Asyncio.from(stage, onDiscard);
    }

    /**
     * As {@link #from(ListenableFuture)}, for a future that is yours alone, such as that of a gRPC call: a cancel calls its
     * {@code cancel(true)}, unless another await is waiting for it.
     */
    public static <T extends @Nullable Object> Coroutine<T> owned(ListenableFuture<T> future) {
        return Adapters.owned(from(future));
    }

    /**
     * Starts the coroutine as a task and returns its future, as an {@code @Async} method that returns a {@code
     * ListenableFuture} does. Cancelling either one cancels the other. A failure that nobody gets from the future goes to the
     * loop's exception handler. While it is pending, its {@code get} throws on the thread of a loop.
     */
    @ReturnAdapter(
            via = "from",
            finished = {
                @FinishedValue(in = Futures.class, call = "immediateFuture(x)"),
                @FinishedValue(in = Futures.class, call = "immediateVoidFuture()")
            })
    public static <T extends @Nullable Object> ListenableFuture<T> listenable(Coroutine<T> body) {
        return TaskFuture.start(requireNonNull(body, "body"));
    }
}
