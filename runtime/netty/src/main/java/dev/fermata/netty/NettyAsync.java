package dev.fermata.netty;

import static java.util.Objects.requireNonNull;

import dev.fermata.Asyncio;
import dev.fermata.Block;
import dev.fermata.Coroutine;
import dev.fermata.adapter.Adapters;
import dev.fermata.annotations.AsyncBuilder;
import dev.fermata.annotations.AwaitAdapter;
import dev.fermata.annotations.FinishedValue;
import dev.fermata.annotations.ReturnAdapter;
import dev.fermata.netty.internal.NettyHostFinder;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.ImmediateEventExecutor;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Netty's futures in async code, meant for {@code import static dev.fermata.netty.NettyAsync.*} beside that of {@link
 * Asyncio}.
 *
 * <pre>{@code
 * @Async
 * Coroutine<Void> send(SocketAddress peer, Object message) {
 *     Channel channel = await(bootstrap.connect(peer));
 *     try {
 *         await(channel.writeAndFlush(message));
 *         return done();
 *     } finally {
 *         await(channel.close());
 *     }
 * }
 * }</pre>
 */
@SuppressWarnings("DoNotCallSuggester") // The processor replaces the calls of the methods that always throw.
public final class NettyAsync {
    /** Making one also lets this module read a Netty that is on the class path. */
    private static final NettyHostFinder EVENT_LOOPS = new NettyHostFinder();

    private NettyAsync() {}

    /**
     * Waits for a future while other tasks run, then returns its value or throws its failure as itself. Only for async code.
     *
     * <p>A cancel of the task ends the wait, and leaves the future to whoever else holds it. One that comes straight from an
     * {@code @Async} method is {@link #owned(Future) owned}.
     */
    @AwaitAdapter(via = "from")
    public static <T extends @Nullable Object> T await(Future<T> future) {
        throw Adapters.notRewritten();
    }

    /**
     * As {@link #await(Future)}, and returns the channel. If that has yet to become active, as with a connect or a bind, and
     * then reaches none of those who await it, it is closed. A channel that was active already is never closed.
     */
    @AwaitAdapter(via = "from")
    public static Channel await(ChannelFuture future) {
        throw Adapters.notRewritten();
    }

    /** {@link #await(Future)} and {@link Asyncio#mayThrow} in one. */
    @AwaitAdapter(via = "from")
    public static <T extends @Nullable Object, X extends Throwable> T await(Future<T> future, Class<X> mayThrow)
            throws X {
        throw Adapters.notRewritten();
    }

    /** {@link #await(ChannelFuture)} and {@link Asyncio#mayThrow} in one. */
    @AwaitAdapter(via = "from")
    public static <X extends Throwable> Channel await(ChannelFuture future, Class<X> mayThrow) throws X {
        throw Adapters.notRewritten();
    }

    /** Awaits with a deadline. It is short for {@code await(waitFor(from(future), timeout))}. */
    @AwaitAdapter(via = "from")
    public static <T extends @Nullable Object> T await(Future<T> future, Duration timeout) {
        throw Adapters.notRewritten();
    }

    /** As {@link #await(ChannelFuture)}, with a deadline. */
    @AwaitAdapter(via = "from")
    public static Channel await(ChannelFuture future, Duration timeout) {
        throw Adapters.notRewritten();
    }

    /** Makes the lambda async code, and starts it as the body of an {@code @Async} method would. */
    @AsyncBuilder
    public static <T extends @Nullable Object> Future<T> asyncNetty(Callable<T> lambda) {
        throw Adapters.notRewritten();
    }

    /** As {@link #asyncNetty(Callable)}, for a lambda with no value. */
    @AsyncBuilder
    public static Future<Void> asyncNetty(Block lambda) {
        throw Adapters.notRewritten();
    }

    /** A coroutine that awaits the future, for {@code gather}, {@code race} and the like. */
    public static <T extends @Nullable Object> Coroutine<T> from(Future<T> future) {
        return Waits.forValue(requireNonNull(future, "Can't await null"));
    }

    /** A coroutine that does as {@link #await(ChannelFuture)}. */
    public static Coroutine<Channel> from(ChannelFuture future) {
        return Waits.forChannel(requireNonNull(future, "Can't await null"));
    }

    /**
     * As {@link #from(Future)}, with your own way to release the value: {@code from(pool.acquire(), pool::release)}. A cancel
     * leaves the future running. If its value then comes, or a {@code gather} or {@code race} doesn't pass it on, that goes to
     * {@code onDiscard} on the loop's thread, and no channel is closed for you. A failure that comes after a cancel goes to the
     * loop's exception handler.
     */
    public static <T extends @Nullable Object> Coroutine<T> from(Future<T> future, Consumer<? super T> onDiscard) {
        return Asyncio.from(Waits.stageOf(requireNonNull(future, "Can't await null")), onDiscard);
    }

    /** As {@link #from(Future)}, for a future that is yours alone: a cancel cancels it too, if Netty still allows that. */
    public static <T extends @Nullable Object> Coroutine<T> owned(Future<T> future) {
        return Adapters.owned(from(future));
    }

    /** As {@link #owned(Future)}, and gives the channel. A connect that is cancelled stops there and then. */
    public static Coroutine<Channel> owned(ChannelFuture future) {
        return Adapters.owned(from(future));
    }

    /**
     * Starts the coroutine as a task and returns its future, as an {@code @Async} method that returns Netty's {@code Future}
     * does. Cancelling either one cancels the other. If the caller is on an event loop, the listeners run there. A failure
     * that nobody gets from the future goes to the loop's exception handler.
     */
    @ReturnAdapter(
            via = "from",
            finished = {@FinishedValue(in = NettyAsync.class, call = "succeeded(x)")})
    public static <T extends @Nullable Object> Future<T> nettyFuture(Coroutine<T> body) {
        return TaskPromise.start(requireNonNull(body, "body"), EVENT_LOOPS.hostOfThisThread());
    }

    /** A future that has its value, for the {@code return} of an {@code @Async} method. Netty's own need an executor. */
    public static <T extends @Nullable Object> Future<T> succeeded(T value) {
        return ImmediateEventExecutor.INSTANCE.newSucceededFuture(value);
    }
}
