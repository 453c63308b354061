package dev.fermata.rxjava;

import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncIterator;
import dev.fermata.Asyncio;
import dev.fermata.Block;
import dev.fermata.Coroutine;
import dev.fermata.adapter.Adapters;
import dev.fermata.annotations.AsyncBuilder;
import dev.fermata.annotations.AwaitAdapter;
import dev.fermata.annotations.FinishedValue;
import dev.fermata.annotations.ReturnAdapter;
import io.reactivex.rxjava3.core.Completable;
import io.reactivex.rxjava3.core.Flowable;
import io.reactivex.rxjava3.core.Maybe;
import io.reactivex.rxjava3.core.Single;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.Flow;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.FlowAdapters;

/**
 * RxJava 3 in async code, meant for {@code import static dev.fermata.rxjava.RxAsync.*} beside that of {@link Asyncio}.
 *
 * <pre>{@code
 * @Async
 * Single<Page> page(String id) {
 *     User user = await(users.find(id));
 *     return Single.just(new Page(user, await(orders.recent(user))));
 * }
 * }</pre>
 *
 * <p>An await subscribes, and throws a failure as itself. A cancel of the task disposes of the subscription, and a failure
 * that comes after that goes to {@code RxJavaPlugins.onError}.
 */
@SuppressWarnings("DoNotCallSuggester") // The processor replaces the calls of the methods that always throw.
public final class RxAsync {
    private RxAsync() {}

    /** Subscribes, and waits for the value while other tasks run. Only for async code. */
    @AwaitAdapter(via = "from")
    public static <T> T await(Single<T> single) {
        throw Adapters.notRewritten();
    }

    /** As {@link #await(Single)}, and returns null if it is empty. */
    @AwaitAdapter(via = "from")
    public static <T> @Nullable T await(Maybe<T> maybe) {
        throw Adapters.notRewritten();
    }

    /** As {@link #await(Single)}, with no value. */
    @AwaitAdapter(via = "from")
    public static Void await(Completable completable) {
        throw Adapters.notRewritten();
    }

    /** {@link #await(Single)} and {@link Asyncio#mayThrow} in one. */
    @AwaitAdapter(via = "from")
    public static <T, X extends Throwable> T await(Single<T> single, Class<X> mayThrow) throws X {
        throw Adapters.notRewritten();
    }

    /** {@link #await(Maybe)} and {@link Asyncio#mayThrow} in one. */
    @AwaitAdapter(via = "from")
    public static <T, X extends Throwable> @Nullable T await(Maybe<T> maybe, Class<X> mayThrow) throws X {
        throw Adapters.notRewritten();
    }

    /** {@link #await(Completable)} and {@link Asyncio#mayThrow} in one. */
    @AwaitAdapter(via = "from")
    public static <X extends Throwable> Void await(Completable completable, Class<X> mayThrow) throws X {
        throw Adapters.notRewritten();
    }

    /** Awaits with a deadline. It is short for {@code await(waitFor(from(single), timeout))}. */
    @AwaitAdapter(via = "from")
    public static <T> T await(Single<T> single, Duration timeout) {
        throw Adapters.notRewritten();
    }

    /** As {@link #await(Single, Duration)}, and returns null if it is empty. */
    @AwaitAdapter(via = "from")
    public static <T> @Nullable T await(Maybe<T> maybe, Duration timeout) {
        throw Adapters.notRewritten();
    }

    /** As {@link #await(Single, Duration)}, with no value. */
    @AwaitAdapter(via = "from")
    public static Void await(Completable completable, Duration timeout) {
        throw Adapters.notRewritten();
    }

    /** Makes the lambda async code, which runs for each observer as the body of an {@code @Async} method does. */
    @AsyncBuilder
    public static <T> Single<T> asyncSingle(Callable<T> lambda) {
        throw Adapters.notRewritten();
    }

    /** As {@link #asyncSingle}. It is empty if the lambda returns null. */
    @AsyncBuilder
    public static <T> Maybe<T> asyncMaybe(Callable<@Nullable T> lambda) {
        throw Adapters.notRewritten();
    }

    /** As {@link #asyncSingle}, for a lambda with no value. */
    @AsyncBuilder
    public static Completable asyncCompletable(Block lambda) {
        throw Adapters.notRewritten();
    }

    /** A coroutine that subscribes when it is awaited, for {@code gather}, {@code race} and the like. */
    public static <T> Coroutine<T> from(Single<T> single) {
        requireNonNull(single, "Can't await null");
        return single instanceof TaskSingle<T> own ? own.call() : Waiter.<T>of(waiter -> single.subscribe(waiter));
    }

    /** As {@link #from(Single)}. It ends with null if the {@code Maybe} is empty. */
    public static <T> Coroutine<T> from(Maybe<T> maybe) {
        requireNonNull(maybe, "Can't await null. For no value, use Maybe.empty().");
        return maybe instanceof TaskMaybe<T> own ? own.call() : Waiter.<T>of(waiter -> maybe.subscribe(waiter));
    }

    /** As {@link #from(Single)}, with no value. */
    public static Coroutine<Void> from(Completable completable) {
        requireNonNull(completable, "Can't await null. For nothing to do, use Completable.complete().");
        return completable instanceof TaskCompletable own
                ? own.call()
                : Waiter.<Void>of(waiter -> completable.subscribe(waiter));
    }

    /** {@link #iterate(Flowable, int)} with a prefetch of 32. */
    public static <T> AsyncIterator<T> iterate(Flowable<T> flowable) {
        return iterate(flowable, Adapters.DEFAULT_PREFETCH);
    }

    /**
     * Reads a stream. It subscribes at the first {@code next()}, has at most {@code prefetch} items requested and not yet
     * taken, and throws a failure after the items that came before it. Leaving {@code awaitEach} early cancels the
     * subscription; a {@code next()} that times out doesn't.
     *
     * <p>An {@code Observable} can't be slowed down, so say what becomes of its surplus with {@code toFlowable}.
     *
     * @throws IllegalArgumentException if {@code prefetch} is less than one
     */
    public static <T> AsyncIterator<T> iterate(Flowable<T> flowable, int prefetch) {
        requireNonNull(flowable, "flowable");
        Flow.Publisher<T> publisher =
                flowable instanceof TaskFlowable<T> own ? own.unhooked : FlowAdapters.toFlowPublisher(flowable);
        return Asyncio.iterate(publisher, prefetch);
    }

    /**
     * Makes a {@code Single} that runs the body as a new task for each observer, as an {@code @Async} method that returns one
     * does. Disposing cancels the task. A task that is cancelled from elsewhere fails it with a {@code
     * CancellationException}, and one that ends with null with a {@code NullPointerException}.
     */
    @ReturnAdapter(
            via = "from",
            finished = {@FinishedValue(in = Single.class, call = "just(x)", rejectsNull = true)})
    public static <T> Single<T> single(Callable<Coroutine<T>> body) {
        return new TaskSingle<>(requireNonNull(body, "body"));
    }

    /** As {@link #single}. It is empty if the body ends with null. */
    @ReturnAdapter(
            via = "from",
            finished = {
                @FinishedValue(in = Maybe.class, call = "just(x)", rejectsNull = true),
                @FinishedValue(in = Maybe.class, call = "empty()")
            })
    public static <T> Maybe<T> maybe(Callable<Coroutine<T>> body) {
        return new TaskMaybe<>(requireNonNull(body, "body"));
    }

    /** As {@link #single}, with no value. */
    @ReturnAdapter(
            via = "from",
            finished = {@FinishedValue(in = Completable.class, call = "complete()")})
    public static Completable completable(Callable<Coroutine<Void>> body) {
        return new TaskCompletable(requireNonNull(body, "body"));
    }

    /**
     * Makes a {@code Flowable} of a generator, as an {@code @Async} method that returns one does. Each subscriber gets a new
     * task, which doesn't start, or go past an {@code emit}, without demand.
     */
    @ReturnAdapter(
            via = "iterate",
            finished = {@FinishedValue(in = Flowable.class, call = "empty()")})
    public static <T> Flowable<T> flowable(Callable<AsyncIterator<T>> body) {
        return new TaskFlowable<>(requireNonNull(body, "body"));
    }
}
