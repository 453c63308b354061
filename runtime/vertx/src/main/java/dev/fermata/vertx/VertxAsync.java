package dev.fermata.vertx;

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
import dev.fermata.vertx.internal.Contexts;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.streams.ReadStream;
import io.vertx.core.streams.WriteStream;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Vert.x in async code, meant for {@code import static dev.fermata.vertx.VertxAsync.*} beside that of {@link Asyncio}.
 *
 * <pre>{@code
 * Future<String> fetch(HttpClient client, String path) {
 *     return asyncFuture(() -> {
 *         HttpClientRequest request = await(client.request(HttpMethod.GET, path));
 *         HttpClientResponse response = await(request.send(), ofSeconds(5));
 *         return await(response.body()).toString();
 *     });
 * }
 * }</pre>
 *
 * <p>Each step of a task that started on a Vert.x context, and of its children, sees that as {@code
 * Vertx.currentContext()}.
 *
 * <p>Some overloads end in {@code Void... none}. Pass nothing for it: it only makes Java try the forms that take an {@code
 * Awaitable} first, so that a call which fits both is not ambiguous.
 */
@SuppressWarnings("DoNotCallSuggester") // The processor replaces the calls of the methods that always throw.
public final class VertxAsync {
    private VertxAsync() {}

    /**
     * Waits for a future while other tasks run, then returns its value or throws its failure as itself. Only for async code,
     * where the processor replaces the call.
     *
     * <p>A cancel of the task leaves the future running, with two exceptions. An {@code @Async} method whose future only this
     * await holds is cancelled, and its cleanup is waited for. An HTTP request that this task obtained by an await is reset,
     * if nobody else waits for its response.
     *
     * <p>An HTTP client's response keeps its body until that is read. A request, response, connection, socket, file or lock
     * that reaches none of the future's waiters is reset, closed or released.
     *
     * @throws IllegalStateException in code that was compiled without the processor
     */
    @AwaitAdapter(via = "from")
    public static <T extends @Nullable Object> T await(Future<T> future) {
        throw Adapters.notRewritten();
    }

    /** {@link #await(Future)} and {@link Asyncio#mayThrow} in one. */
    @AwaitAdapter(via = "from")
    public static <T extends @Nullable Object, X extends Throwable> T await(Future<T> future, Class<X> mayThrow)
            throws X {
        throw Adapters.notRewritten();
    }

    /** Awaits with a deadline. It is short for {@code await(waitFor(future, timeout))}. */
    @AwaitAdapter(via = "from")
    public static <T extends @Nullable Object> T await(Future<T> future, Duration timeout) {
        throw Adapters.notRewritten();
    }

    /**
     * Starts the lambda, which is async code and returns the plain value, and returns its future. That behaves as the result of
     * an {@code @Async} method.
     *
     * @throws IllegalStateException in code that was compiled without the processor
     */
    @AsyncBuilder
    public static <T extends @Nullable Object> Future<T> asyncFuture(Callable<T> lambda) {
        throw Adapters.notRewritten();
    }

    /** As {@link #asyncFuture(Callable)}, for a lambda with no value. */
    @AsyncBuilder
    public static Future<Void> asyncFuture(Block lambda) {
        throw Adapters.notRewritten();
    }

    /** A coroutine that awaits the future, to mix with other types or to pass to {@code retry}. */
    public static <T extends @Nullable Object> Coroutine<T> from(Future<T> future) {
        Contexts.checkSupported();
        Task<?> task = RunningTask.orNull();
        return Adapters.listen(future, waiting -> FutureListener.listen(future, waiting, task));
    }

    /**
     * As {@link #from(Future)}, with your own way to release the value. If it comes after a cancel,
     * or a {@code gather} or {@code race} doesn't pass it on, it goes to {@code onDiscard} on the loop's thread. A failure
     * that comes after a cancel goes to the loop's exception handler.
     */
    public static <T extends @Nullable Object> Coroutine<T> from(Future<T> future, Consumer<? super T> onDiscard) {
        Contexts.checkSupported();
        requireNonNull(future, "Can't await null");
        BodyHold.checkForRunningTask();
        return Asyncio.from(future.map(value -> Arrivals.claim(future, value)).toCompletionStage(), onDiscard);
    }

    /**
     * As {@link #from(Future)}, for a future that is yours alone. If it is that of async code, a cancel cancels its task and
     * waits for the cleanup.
     */
    public static <T extends @Nullable Object> Coroutine<T> owned(Future<T> future) {
        return Adapters.owned(from(future));
    }

    /**
     * Starts the coroutine as a task and returns its future, as an {@code @Async} method that returns a {@code Future} does.
     * On an event loop, outside a task, it runs up to its first suspension before this returns. The future's listeners run on
     * the caller's context, if it has one. A task that is cancelled fails it with a {@code CancellationException}.
     */
    @ReturnAdapter(
            via = "from",
            finished = {
                @FinishedValue(in = Future.class, call = "succeededFuture(x)"),
                @FinishedValue(in = Future.class, call = "succeededFuture()")
            })
    public static <T extends @Nullable Object> Future<T> future(Coroutine<T> body) {
        requireNonNull(body, "body");
        Contexts.checkSupported();
        return TaskFuture.start(body);
    }

    /** {@link #iterate(ReadStream, int)} with a prefetch of 32. */
    public static <T> AsyncIterator<T> iterate(ReadStream<T> stream) {
        return iterate(stream, Adapters.DEFAULT_PREFETCH);
    }

    /**
     * Reads a stream. This call pauses it and takes over its item, end and exception handlers. From the first {@code next()}
     * on, at most {@code prefetch} items are fetched and not yet taken; with 1, it never reads ahead. What the exception
     * handler gets is thrown after the items that came before it.
     *
     * <p>A {@code next()} that is cancelled or loses a race loses no item. Leaving {@code awaitEach} early pauses the stream,
     * and a later {@code next()} goes on from there.
     *
     * @throws IllegalArgumentException if {@code prefetch} is less than one
     */
    public static <T> AsyncIterator<T> iterate(ReadStream<T> stream, int prefetch) {
        requireNonNull(stream, "stream");
        if (prefetch < 1) {
            throw new IllegalArgumentException("The prefetch must be 1 or more, not " + prefetch);
        }
        Contexts.checkSupported();
        AsyncIterator<T> own = stream instanceof GeneratorStream<T> generator ? generator.takeOver(prefetch) : null;
        return own != null ? own : StreamReader.takeOver(stream, prefetch);
    }

    /**
     * Makes a stream of the items, as an {@code @Async} method that returns a {@code ReadStream} does. It can be read once. A
     * task takes the items from the first {@code handler} on, only while there is demand, and all handlers run on the context
     * that set that one. A failure goes to the stream's exception handler, or else to the context's.
     *
     * <p>The task is cancelled if the handler is set to null or throws, if a pipe fails or is closed, or if the HTTP response
     * or WebSocket at the end of a pipe loses its peer. A pipe that fails resets its HTTP message, or answers 500 if it has
     * sent nothing yet. {@link #iterate} runs the generator itself, and stops it if the loop is left early.
     */
    @ReturnAdapter(
            via = "iterate",
            finished = {@FinishedValue(in = VertxAsync.class, call = "endStream()")})
    public static <T> ReadStream<T> readStream(AsyncIterator<T> items) {
        Contexts.checkSupported();
        return new GeneratorStream<>(requireNonNull(items, "items"));
    }

    /** Ends a generator that returns a {@code ReadStream}: {@code return endStream()}. Elsewhere, a stream with no items. */
    public static <T> ReadStream<T> endStream() {
        return readStream(Asyncio.end());
    }

    /**
     * Writes the item when it is awaited, and then waits while the stream is full. It throws if the stream fails or closes
     * meanwhile, or if an earlier write has failed since. A failure that no later write throws goes to the loop's exception
     * handler. A cancel doesn't take the item back. Any number of tasks may write to one stream.
     *
     * <p>The handlers of Vert.x's sockets, HTTP messages and files stay yours. Any other stream's drain and exception
     * handlers are taken over once it is full.
     */
    public static <T> Coroutine<Void> write(WriteStream<T> stream, T item) {
        Contexts.checkSupported();
        return StreamWriter.write(requireNonNull(stream, "stream"), item);
    }

    /**
     * Makes a vertx-web handler that runs a coroutine for each request, up to its first suspension before the handler returns.
     * If the client goes away before the response is ended, the task is cancelled. A failure goes to {@code
     * RoutingContext.fail}, and a cancel doesn't. The request keeps its body until this or a later handler reads it.
     * What {@link #iterate} has left unread is dropped once the task has ended and the request is answered.
     *
     * <p>It sets the response's exception handler, and leaves its other handlers alone. Only this method needs vertx-web.
     */
    public static Handler<RoutingContext> route(RouteHandler handler) {
        Contexts.checkSupported();
        return RouteTask.handler(requireNonNull(handler, "handler"));
    }

    /** As {@link Asyncio#waitFor(Awaitable, Duration)}, for a Future. */
    public static <T extends @Nullable Object> Coroutine<T> waitFor(Future<T> future, Duration timeout, Void... none) {
        return Asyncio.waitFor(from(future), timeout);
    }

    /** As {@link Asyncio#waitFor(Awaitable, double)}, for a Future. */
    public static <T extends @Nullable Object> Coroutine<T> waitFor(Future<T> future, double seconds, Void... none) {
        return Asyncio.waitFor(from(future), seconds);
    }

    /** As {@link Asyncio#gather(Awaitable...)}, for Futures. */
    @SafeVarargs
    @SuppressWarnings("varargs") // The array is only read.
    public static <T extends @Nullable Object> Coroutine<List<T>> gather(
            Future<? extends T> first, Future<? extends T>... rest) {
        return Asyncio.gather(fromEach(first, rest));
    }

    /** As {@link Asyncio#gather(Iterable)}, for Futures. */
    public static <T extends @Nullable Object> Coroutine<List<T>> gather(
            Iterable<? extends Future<? extends T>> all, Void... none) {
        return Asyncio.gather(fromEach(all));
    }

    /** As {@link Asyncio#gatherSettled(Awaitable...)}, for Futures. */
    @SafeVarargs
    @SuppressWarnings("varargs") // The array is only read.
    public static <T extends @Nullable Object> Coroutine<List<Outcome<T>>> gatherSettled(
            Future<? extends T> first, Future<? extends T>... rest) {
        return Asyncio.gatherSettled(fromEach(first, rest));
    }

    /** As {@link Asyncio#gatherSettled(Iterable)}, for Futures. */
    public static <T extends @Nullable Object> Coroutine<List<Outcome<T>>> gatherSettled(
            Iterable<? extends Future<? extends T>> all, Void... none) {
        return Asyncio.gatherSettled(fromEach(all));
    }

    /** As {@link Asyncio#zip(Awaitable, Awaitable, BiFunction)}, for two Futures. */
    public static <A extends @Nullable Object, B extends @Nullable Object, R extends @Nullable Object> Coroutine<R> zip(
            Future<A> a, Future<B> b, BiFunction<? super A, ? super B, ? extends R> join, Void... none) {
        return Asyncio.zip(from(a), from(b), join);
    }

    /** As {@link Asyncio#zip(Awaitable, Awaitable, BiFunction)}, for three Futures. */
    public static <
                    A extends @Nullable Object,
                    B extends @Nullable Object,
                    C extends @Nullable Object,
                    R extends @Nullable Object>
            Coroutine<R> zip(
                    Future<A> a, Future<B> b, Future<C> c, Zipper3<? super A, ? super B, ? super C, ? extends R> join) {
        return Asyncio.zip(from(a), from(b), from(c), join);
    }

    /** As {@link Asyncio#zip(Awaitable, Awaitable, BiFunction)}, for four Futures. */
    public static <
                    A extends @Nullable Object,
                    B extends @Nullable Object,
                    C extends @Nullable Object,
                    D extends @Nullable Object,
                    R extends @Nullable Object>
            Coroutine<R> zip(
                    Future<A> a,
                    Future<B> b,
                    Future<C> c,
                    Future<D> d,
                    Zipper4<? super A, ? super B, ? super C, ? super D, ? extends R> join) {
        return Asyncio.zip(from(a), from(b), from(c), from(d), join);
    }

    /** As {@link Asyncio#race(Awaitable...)}, for Futures. */
    @SafeVarargs
    @SuppressWarnings("varargs") // The array is only read.
    public static <T extends @Nullable Object> Coroutine<T> race(
            Future<? extends T> first, Future<? extends T>... rest) {
        return Asyncio.race(fromEach(first, rest));
    }

    /** As {@link Asyncio#race(Iterable)}, for Futures. */
    public static <T extends @Nullable Object> Coroutine<T> race(
            Iterable<? extends Future<? extends T>> all, Void... none) {
        return Asyncio.race(fromEach(all));
    }

    /** As {@link Asyncio#shield(Awaitable)}, for a Future. */
    public static <T extends @Nullable Object> Coroutine<T> shield(Future<T> future, Void... none) {
        return Asyncio.shield(from(future));
    }

    /** As {@link Asyncio#createTask(Coroutine)}, for a Future. */
    public static <T extends @Nullable Object> Task<T> createTask(Future<T> future) {
        return Asyncio.createTask(from(future));
    }

    private static <T extends @Nullable Object> List<Coroutine<? extends T>> fromEach(
            Iterable<? extends Future<? extends T>> all) {
        List<Coroutine<? extends T>> waits = new ArrayList<>();
        for (Future<? extends T> future : all) {
            waits.add(from(future));
        }
        return waits;
    }

    private static <T extends @Nullable Object> List<Coroutine<? extends T>> fromEach(
            Future<? extends T> first, Future<? extends T>[] rest) {
        List<Future<? extends T>> all = new ArrayList<>(Arrays.asList(rest));
        all.add(0, first);
        return fromEach(all);
    }
}
