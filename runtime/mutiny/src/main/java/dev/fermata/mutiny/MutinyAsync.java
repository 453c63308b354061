package dev.fermata.mutiny;

import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncIterator;
import dev.fermata.Asyncio;
import dev.fermata.Awaitable;
import dev.fermata.Block;
import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.Task;
import dev.fermata.Zipper3;
import dev.fermata.Zipper4;
import dev.fermata.adapter.Adapters;
import dev.fermata.adapter.Await;
import dev.fermata.annotations.AsyncBuilder;
import dev.fermata.annotations.AwaitAdapter;
import dev.fermata.annotations.FinishedValue;
import dev.fermata.annotations.ReturnAdapter;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Mutiny in async code, meant for {@code import static dev.fermata.mutiny.MutinyAsync.*} beside that of {@link Asyncio}.
 *
 * <pre>{@code
 * Uni<Page> page(String id) {
 *     return asyncUni(() -> {
 *         User user = await(users.find(id));
 *         return new Page(user, await(orders.recent(user), ofMillis(500)));
 *     });
 * }
 * }</pre>
 *
 * <p>The subscriber's {@code Context} passes to all that the body and its child tasks await, iterate or return.
 *
 * <p>Some overloads end in {@code Void... none}. Pass nothing for it: it only makes Java try the forms that take an {@code
 * Awaitable} first, so that a call which fits both is not ambiguous.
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

    /** Awaits with a deadline. It is short for {@code await(waitFor(uni, timeout))}. */
    @AwaitAdapter(via = "from")
    public static <T extends @Nullable Object> T await(Uni<T> uni, Duration timeout) {
        throw Adapters.notRewritten();
    }

    /**
     * Returns a Uni whose lambda is async code, and runs afresh for each subscriber. It returns the plain item. The result
     * behaves as that of an {@code @Async} method.
     *
     * @throws IllegalStateException in code that was compiled without the processor
     */
    @AsyncBuilder
    public static <T extends @Nullable Object> Uni<T> asyncUni(Callable<T> lambda) {
        throw Adapters.notRewritten();
    }

    /** As {@link #asyncUni(Callable)}, for a lambda with no value. */
    @AsyncBuilder
    public static Uni<Void> asyncUni(Block lambda) {
        throw Adapters.notRewritten();
    }

    /** A coroutine that subscribes when it is awaited, to mix with other types or to pass to {@code retry}. */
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

    /** As {@link Asyncio#waitFor(Awaitable, Duration)}, for a Uni. */
    public static <T extends @Nullable Object> Coroutine<T> waitFor(Uni<T> uni, Duration timeout, Void... none) {
        return Asyncio.waitFor(from(uni), timeout);
    }

    /** As {@link Asyncio#waitFor(Awaitable, double)}, for a Uni. */
    public static <T extends @Nullable Object> Coroutine<T> waitFor(Uni<T> uni, double seconds, Void... none) {
        return Asyncio.waitFor(from(uni), seconds);
    }

    /** As {@link Asyncio#gather(Awaitable...)}, for Unis. */
    @SafeVarargs
    @SuppressWarnings("varargs") // The array is only read.
    public static <T extends @Nullable Object> Coroutine<List<T>> gather(
            Uni<? extends T> first, Uni<? extends T>... rest) {
        return Asyncio.gather(fromEach(first, rest));
    }

    /** As {@link Asyncio#gather(Iterable)}, for Unis. */
    public static <T extends @Nullable Object> Coroutine<List<T>> gather(
            Iterable<? extends Uni<? extends T>> all, Void... none) {
        return Asyncio.gather(fromEach(all));
    }

    /** As {@link Asyncio#gatherSettled(Awaitable...)}, for Unis. */
    @SafeVarargs
    @SuppressWarnings("varargs") // The array is only read.
    public static <T extends @Nullable Object> Coroutine<List<Outcome<T>>> gatherSettled(
            Uni<? extends T> first, Uni<? extends T>... rest) {
        return Asyncio.gatherSettled(fromEach(first, rest));
    }

    /** As {@link Asyncio#gatherSettled(Iterable)}, for Unis. */
    public static <T extends @Nullable Object> Coroutine<List<Outcome<T>>> gatherSettled(
            Iterable<? extends Uni<? extends T>> all, Void... none) {
        return Asyncio.gatherSettled(fromEach(all));
    }

    /** As {@link Asyncio#zip(Awaitable, Awaitable, BiFunction)}, for two Unis. */
    public static <A extends @Nullable Object, B extends @Nullable Object, R extends @Nullable Object> Coroutine<R> zip(
            Uni<A> a, Uni<B> b, BiFunction<? super A, ? super B, ? extends R> join, Void... none) {
        return Asyncio.zip(from(a), from(b), join);
    }

    /** As {@link Asyncio#zip(Awaitable, Awaitable, BiFunction)}, for three Unis. */
    public static <
                    A extends @Nullable Object,
                    B extends @Nullable Object,
                    C extends @Nullable Object,
                    R extends @Nullable Object>
            Coroutine<R> zip(Uni<A> a, Uni<B> b, Uni<C> c, Zipper3<? super A, ? super B, ? super C, ? extends R> join) {
        return Asyncio.zip(from(a), from(b), from(c), join);
    }

    /** As {@link Asyncio#zip(Awaitable, Awaitable, BiFunction)}, for four Unis. */
    public static <
                    A extends @Nullable Object,
                    B extends @Nullable Object,
                    C extends @Nullable Object,
                    D extends @Nullable Object,
                    R extends @Nullable Object>
            Coroutine<R> zip(
                    Uni<A> a,
                    Uni<B> b,
                    Uni<C> c,
                    Uni<D> d,
                    Zipper4<? super A, ? super B, ? super C, ? super D, ? extends R> join) {
        return Asyncio.zip(from(a), from(b), from(c), from(d), join);
    }

    /** As {@link Asyncio#race(Awaitable...)}, for Unis. */
    @SafeVarargs
    @SuppressWarnings("varargs") // The array is only read.
    public static <T extends @Nullable Object> Coroutine<T> race(Uni<? extends T> first, Uni<? extends T>... rest) {
        return Asyncio.race(fromEach(first, rest));
    }

    /** As {@link Asyncio#race(Iterable)}, for Unis. */
    public static <T extends @Nullable Object> Coroutine<T> race(
            Iterable<? extends Uni<? extends T>> all, Void... none) {
        return Asyncio.race(fromEach(all));
    }

    /** As {@link Asyncio#shield(Awaitable)}, for a Uni. */
    public static <T extends @Nullable Object> Coroutine<T> shield(Uni<T> uni, Void... none) {
        return Asyncio.shield(from(uni));
    }

    /** As {@link Asyncio#createTask(Coroutine)}, for a Uni. */
    public static <T extends @Nullable Object> Task<T> createTask(Uni<T> uni) {
        return Asyncio.createTask(from(uni));
    }

    private static <T extends @Nullable Object> List<Coroutine<? extends T>> fromEach(
            Iterable<? extends Uni<? extends T>> all) {
        List<Coroutine<? extends T>> waits = new ArrayList<>();
        for (Uni<? extends T> uni : all) {
            waits.add(from(uni));
        }
        return waits;
    }

    private static <T extends @Nullable Object> List<Coroutine<? extends T>> fromEach(
            Uni<? extends T> first, Uni<? extends T>[] rest) {
        List<Uni<? extends T>> all = new ArrayList<>(Arrays.asList(rest));
        all.add(0, first);
        return fromEach(all);
    }
}
