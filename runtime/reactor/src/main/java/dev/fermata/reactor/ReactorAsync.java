package dev.fermata.reactor;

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
import dev.fermata.annotations.AsyncBuilder;
import dev.fermata.annotations.AwaitAdapter;
import dev.fermata.annotations.FinishedValue;
import dev.fermata.annotations.ReturnAdapter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import reactor.core.Fuseable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Awaits a {@link Mono} and iterates over a {@link Publisher}. Import its methods statically, beside those of {@link
 * Asyncio}. With this class on the class path, an {@code @Async} method can also return a {@code Mono} or a {@link Flux}.
 *
 * <pre>{@code
 * Mono<Page> page(String id) {
 *     return asyncMono(() -> {
 *         User user = await(users.findById(id));
 *         return new Page(user, await(orders.recent(user), ofMillis(500)));
 *     });
 * }
 * }</pre>
 *
 * <p>The subscriber's {@link reactor.util.context.Context} reaches all that the body and its child tasks await, iterate or
 * return. A value that arrives and reaches nobody goes to the discard hook of that context.
 *
 * <p>Some overloads end in {@code Void... none}. Pass nothing for it: it only makes Java try the forms that take an {@code
 * Awaitable} first, so that a call which fits both is not ambiguous.
 */
public final class ReactorAsync {
    static {
        Schedulers.registerNonBlockingThreadPredicate(BlockingGuard::mustNotBlock);
    }

    private ReactorAsync() {}

    /**
     * Subscribes, and suspends until the Mono ends. Returns its value, or null if it is empty, and throws its failure as
     * itself. Cancelling the task cancels the subscription.
     */
    @AwaitAdapter(via = "subscribeNow")
    @SuppressWarnings("DoNotCallSuggester") // The processor replaces the calls.
    public static <T> @Nullable T await(Mono<T> mono) {
        throw Adapters.notRewritten();
    }

    /** As {@link #await(Mono)}, and lets you catch a checked exception that the Mono may fail with. */
    @AwaitAdapter(via = "subscribeNow")
    @SuppressWarnings("DoNotCallSuggester")
    public static <T, X extends Throwable> @Nullable T await(Mono<T> mono, Class<X> mayThrow) throws X {
        throw Adapters.notRewritten();
    }

    /** Awaits with a deadline. It is short for {@code await(waitFor(mono, timeout))}. */
    @AwaitAdapter(via = "from")
    @SuppressWarnings("DoNotCallSuggester")
    public static <T> @Nullable T await(Mono<T> mono, Duration timeout) {
        throw Adapters.notRewritten();
    }

    /**
     * Returns a cold Mono whose lambda is async code, and runs afresh for each subscriber. It returns the plain value, or null
     * for an empty Mono. The result behaves as that of an {@code @Async} method.
     *
     * @throws IllegalStateException in code that was compiled without the processor
     */
    @AsyncBuilder
    @SuppressWarnings("DoNotCallSuggester")
    public static <T> Mono<T> asyncMono(Callable<@Nullable T> lambda) {
        throw Adapters.notRewritten();
    }

    /** As {@link #asyncMono(Callable)}, for a lambda with no value. */
    @AsyncBuilder
    @SuppressWarnings("DoNotCallSuggester")
    public static Mono<Void> asyncMono(Block lambda) {
        throw Adapters.notRewritten();
    }

    /** Returns a coroutine that subscribes when it is awaited, to mix with other types or to pass to {@code retry}. */
    public static <T> Coroutine<T> from(Mono<T> mono) {
        return MonoWait.later(requireNonNull(mono, "mono"));
    }

    /**
     * What the processor calls for {@code await(mono)}; in your own code, use {@link #from}. It may get the value in the call,
     * which makes a Mono that is ready cheap, so its result must be awaited straight away.
     */
    public static <T> Coroutine<T> subscribeNow(Mono<T> mono) {
        requireNonNull(mono, "Can't await null. For no value, use Mono.empty().");
        return mono instanceof Callable<?> ready && !Adapters.isCancelDue() && !Adapters.isSimulated()
                ? MonoWait.call(ready)
                : MonoWait.start(mono);
    }

    /**
     * What the processor calls for {@code return mono}. It is as {@link #subscribeNow}, but a value that exists already is
     * passed on even after a cancel, so that it reaches the discard hook.
     */
    public static <T> Coroutine<T> returned(Mono<T> mono) {
        return mono instanceof Fuseable.ScalarCallable<?> finished
                        && (!Adapters.isSimulated() || Adapters.isCancelDue())
                ? MonoWait.call(finished)
                : subscribeNow(mono);
    }

    /** As {@link #iterate(Publisher, int)}, with a prefetch of 32. */
    public static <T> AsyncIterator<T> iterate(Publisher<T> publisher) {
        return iterate(publisher, Adapters.DEFAULT_PREFETCH);
    }

    /**
     * Returns the items of a Flux or any other publisher, for {@code awaitEach}. It subscribes at the first {@code next()},
     * and cancels when the loop is left early. A failure is thrown after the items that came before it.
     *
     * @param prefetch how many items may be requested and not yet taken
     * @throws IllegalArgumentException if that is less than one
     */
    public static <T> AsyncIterator<T> iterate(Publisher<T> publisher, int prefetch) {
        Source<T> source = new Source<>(requireNonNull(publisher, "publisher"));
        AsyncIterator<T> subscription = Adapters.subscribeEach(source::subscribe, prefetch, source::discard);
        return publisher instanceof TaskFlux<T> own ? Adapters.callEach(own.items, subscription) : subscription;
    }

    /**
     * Returns a cold Mono, which calls {@code body} in a new task for each subscriber, and is empty if the coroutine ends
     * with null. Cancelling the subscription cancels the task. An {@code @Async} method that returns a Mono calls this.
     */
    @ReturnAdapter(
            via = "returned",
            finished = {
                @FinishedValue(in = Mono.class, call = "just(x)", rejectsNull = true),
                @FinishedValue(in = Mono.class, call = "justOrEmpty(x)"),
                @FinishedValue(in = Mono.class, call = "empty()")
            })
    public static <T> Mono<T> mono(Callable<Coroutine<T>> body) {
        return TaskMono.of(requireNonNull(body, "body"));
    }

    /**
     * Returns a cold Flux, which calls {@code items} in a new task for each subscriber, and takes an item only when there
     * is demand for it. An {@code @Async} method that returns a Flux calls this.
     */
    @ReturnAdapter(
            via = "iterate",
            finished = {@FinishedValue(in = Flux.class, call = "empty()")})
    public static <T> Flux<T> flux(Callable<AsyncIterator<T>> items) {
        return TaskFlux.of(requireNonNull(items, "items"));
    }

    /** As {@link Asyncio#waitFor(Awaitable, Duration)}, for a Mono. */
    public static <T> Coroutine<T> waitFor(Mono<T> mono, Duration timeout, Void... none) {
        return Asyncio.waitFor(from(mono), timeout);
    }

    /** As {@link Asyncio#waitFor(Awaitable, double)}, for a Mono. */
    public static <T> Coroutine<T> waitFor(Mono<T> mono, double seconds, Void... none) {
        return Asyncio.waitFor(from(mono), seconds);
    }

    /** As {@link Asyncio#gather(Awaitable...)}, for Monos. */
    @SafeVarargs
    @SuppressWarnings("varargs") // The array is only read.
    public static <T> Coroutine<List<T>> gather(Mono<? extends T> first, Mono<? extends T>... rest) {
        return Asyncio.gather(fromEach(first, rest));
    }

    /** As {@link Asyncio#gather(Iterable)}, for Monos. */
    public static <T> Coroutine<List<T>> gather(Iterable<? extends Mono<? extends T>> all, Void... none) {
        return Asyncio.gather(fromEach(all));
    }

    /** As {@link Asyncio#gatherSettled(Awaitable...)}, for Monos. */
    @SafeVarargs
    @SuppressWarnings("varargs") // The array is only read.
    public static <T> Coroutine<List<Outcome<T>>> gatherSettled(Mono<? extends T> first, Mono<? extends T>... rest) {
        return Asyncio.gatherSettled(fromEach(first, rest));
    }

    /** As {@link Asyncio#gatherSettled(Iterable)}, for Monos. */
    public static <T> Coroutine<List<Outcome<T>>> gatherSettled(
            Iterable<? extends Mono<? extends T>> all, Void... none) {
        return Asyncio.gatherSettled(fromEach(all));
    }

    /** As {@link Asyncio#zip(Awaitable, Awaitable, BiFunction)}, for two Monos. */
    public static <A, B, R> Coroutine<R> zip(
            Mono<A> a, Mono<B> b, BiFunction<? super A, ? super B, ? extends R> join, Void... none) {
        return Asyncio.zip(from(a), from(b), join);
    }

    /** As {@link Asyncio#zip(Awaitable, Awaitable, BiFunction)}, for three Monos. */
    public static <A, B, C, R> Coroutine<R> zip(
            Mono<A> a, Mono<B> b, Mono<C> c, Zipper3<? super A, ? super B, ? super C, ? extends R> join) {
        return Asyncio.zip(from(a), from(b), from(c), join);
    }

    /** As {@link Asyncio#zip(Awaitable, Awaitable, BiFunction)}, for four Monos. */
    public static <A, B, C, D, R> Coroutine<R> zip(
            Mono<A> a,
            Mono<B> b,
            Mono<C> c,
            Mono<D> d,
            Zipper4<? super A, ? super B, ? super C, ? super D, ? extends R> join) {
        return Asyncio.zip(from(a), from(b), from(c), from(d), join);
    }

    /** As {@link Asyncio#race(Awaitable...)}, for Monos. */
    @SafeVarargs
    @SuppressWarnings("varargs") // The array is only read.
    public static <T> Coroutine<T> race(Mono<? extends T> first, Mono<? extends T>... rest) {
        return Asyncio.race(fromEach(first, rest));
    }

    /** As {@link Asyncio#race(Iterable)}, for Monos. */
    public static <T> Coroutine<T> race(Iterable<? extends Mono<? extends T>> all, Void... none) {
        return Asyncio.race(fromEach(all));
    }

    /** As {@link Asyncio#shield(Awaitable)}, for a Mono. */
    public static <T> Coroutine<T> shield(Mono<T> mono, Void... none) {
        return Asyncio.shield(from(mono));
    }

    /** As {@link Asyncio#createTask(Coroutine)}, for a Mono. */
    public static <T> Task<T> createTask(Mono<T> mono) {
        return Asyncio.createTask(from(mono));
    }

    private static <T> List<Coroutine<? extends T>> fromEach(Iterable<? extends Mono<? extends T>> all) {
        List<Coroutine<? extends T>> waits = new ArrayList<>();
        for (Mono<? extends T> mono : all) {
            waits.add(from(mono));
        }
        return waits;
    }

    private static <T> List<Coroutine<? extends T>> fromEach(Mono<? extends T> first, Mono<? extends T>[] rest) {
        List<Mono<? extends T>> all = new ArrayList<>(Arrays.asList(rest));
        all.add(0, first);
        return fromEach(all);
    }
}
