package dev.fermata.mutiny;

import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncIterator;
import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.adapter.Adapters;
import dev.fermata.adapter.Await;
import dev.fermata.annotations.AwaitAdapter;
import dev.fermata.annotations.FinishedValue;
import dev.fermata.annotations.ReturnAdapter;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;

/**
 * Mutiny in async code, meant for {@code import static dev.fermata.mutiny.MutinyAsync.*} beside that of {@link Asyncio}.
 *
 * <pre>{@code
 * @Async
 * Uni<Page> page(String id) {
 *     User user = await(users.find(id));
 *     return Uni.createFrom().item(new Page(user, await(orders.recent(user))));
 * }
 * }</pre>
 *
 * <p>The subscriber's {@code Context} passes to all that the body and its child tasks await, iterate or return.
 */
@SuppressWarnings("DoNotCallSuggester") // The processor replaces the calls of the methods that always throw.
public final class MutinyAsync {
    private MutinyAsync() {}

    /**
     * Subscribes and waits while other tasks run, then returns the item, which may be null, or throws the failure as itself.
     * A cancel of the task cancels the subscription. Only for async code, where the processor replaces the call.
     *
     * @throws IllegalStateException in code that was compiled without the processor
     */
    @AwaitAdapter(via = "from")
    public static <T extends @Nullable Object> T await(Uni<T> uni) {
        throw Adapters.notRewritten();
    }

    /** {@link #await(Uni)} and {@link Asyncio#mayThrow} in one. */
    @AwaitAdapter(via = "from")
    public static <T extends @Nullable Object, X extends Throwable> T await(Uni<T> uni, Class<X> mayThrow) throws X {
        throw Adapters.notRewritten();
    }

    /** A coroutine that subscribes when it is awaited, for {@code waitFor} or {@code gather}. */
    public static <T extends @Nullable Object> Coroutine<T> from(Uni<T> uni) {
        requireNonNull(uni, "Can't await null");
        return uni instanceof AsyncUni<T> own
                ? Adapters.call(own.body, dropped -> {})
                : Await.later(uni, UniWaiter<T>::new);
    }

    /** {@link #iterate(Multi, int)} with a prefetch of 32. */
    public static <T> AsyncIterator<T> iterate(Multi<T> multi) {
        return iterate(multi, Adapters.DEFAULT_PREFETCH);
    }

    /**
     * Reads a stream. It subscribes at the first {@code next()}, has at most {@code prefetch} items requested and not yet
     * taken, and throws a failure after the items that came before it. Leaving {@code awaitEach} early cancels the
     * subscription; a {@code next()} that times out doesn't.
     *
     * @throws IllegalArgumentException if {@code prefetch} is less than one
     */
    public static <T> AsyncIterator<T> iterate(Multi<T> multi, int prefetch) {
        requireNonNull(multi, "multi");
        AsyncIterator<T> subscription = Adapters.subscribeEach(
                (reader, iteration) -> multi.subscribe().withSubscriber(new MultiReader<T>(reader, iteration)),
                prefetch,
                dropped -> {});
        return multi instanceof AsyncMulti<T> own ? Adapters.callEach(own.body, subscription) : subscription;
    }

    /**
     * Makes a {@code Uni} that runs the body as a new task for each subscriber, as an {@code @Async} method that returns one
     * does. Cancelling the subscription cancels the task. A task that is cancelled from elsewhere fails it with a {@code
     * CancellationException}.
     */
    @ReturnAdapter(
            via = "from",
            finished = {
                @FinishedValue(in = Uni.class, call = "createFrom().item(x)"),
                @FinishedValue(in = Uni.class, call = "createFrom().nullItem()"),
                @FinishedValue(in = Uni.class, call = "createFrom().voidItem()")
            })
    public static <T extends @Nullable Object> Uni<T> uni(Callable<Coroutine<T>> body) {
        return AsyncUni.of(requireNonNull(body, "body"));
    }

    /**
     * Makes a {@code Multi} of a generator, as an {@code @Async} method that returns one does. Each subscriber gets a new task,
     * which doesn't start, or go past an {@code emit}, without demand.
     */
    @ReturnAdapter(
            via = "iterate",
            finished = {@FinishedValue(in = Multi.class, call = "createFrom().empty()")})
    public static <T> Multi<T> multi(Callable<AsyncIterator<T>> body) {
        return AsyncMulti.of(requireNonNull(body, "body"));
    }
}
