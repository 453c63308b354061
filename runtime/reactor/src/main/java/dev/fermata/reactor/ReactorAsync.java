package dev.fermata.reactor;

import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncIterator;
import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.adapter.Adapters;
import dev.fermata.annotations.AwaitAdapter;
import dev.fermata.annotations.FinishedValue;
import dev.fermata.annotations.ReturnAdapter;
import java.util.concurrent.Callable;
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
 * @Async Mono<Page> page(String id) {
 *     User user = await(users.findById(id));
 *     List<Order> recent = await(waitFor(from(orders.recent(user)), 0.5));
 *     return Mono.just(new Page(user, recent));
 * }
 * }</pre>
 *
 * <p>The subscriber's {@link reactor.util.context.Context} reaches all that the body and its child tasks await, iterate or
 * return. A value that arrives and reaches nobody goes to the discard hook of that context.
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

    /** Returns a coroutine that subscribes when it is awaited, for {@code waitFor}, {@code gather} and the like. */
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
}
