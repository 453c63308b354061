package dev.fermata.netty;

import dev.fermata.Continuation;
import dev.fermata.Coroutine;
import dev.fermata.adapter.Adapters;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.util.AttributeKey;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.GenericFutureListener;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Passes the outcome of a future to its waiter. */
@SuppressWarnings("FutureReturnValueIgnored") // Netty's futures return themselves.
final class Waits {
    /** How many awaits of a channel's opening have got it, or may yet. */
    private static final AttributeKey<AtomicInteger> CLAIMS = AttributeKey.valueOf(Waits.class, "claims");

    private Waits() {}

    static <T extends @Nullable Object> Coroutine<T> forValue(Future<T> future) {
        return Adapters.listen(future, () -> future.cancel(true), waiter -> attend(future, future::getNow, waiter));
    }

    /** A connect's future is of the same class as a write's. Only the state of its channel tells them apart. */
    static Coroutine<Channel> forChannel(ChannelFuture future) {
        boolean isOpening = !future.channel().isActive();
        return Adapters.listen(future, () -> future.cancel(true), waiter -> {
            if (isOpening) {
                attendOpening(future, waiter);
            } else {
                attend(future, future::channel, waiter);
            }
        });
    }

    static <T extends @Nullable Object> CompletionStage<T> stageOf(Future<T> future) {
        CompletableFuture<T> stage = new CompletableFuture<>();
        listen(future, future::getNow, stage::complete, stage::completeExceptionally);
        return stage;
    }

    /** Its listener goes with a cancel, so that a long-lived future doesn't collect them. */
    private static <T extends @Nullable Object> void attend(
            Future<?> future, Supplier<T> value, Continuation<T> waiter) {
        waiter.onCancel(listen(future, value, waiter::resume, waiter::fail));
    }

    /** Its listener stays, to close a channel that comes too late. */
    private static void attendOpening(ChannelFuture future, Continuation<Channel> waiter) {
        AtomicInteger first = new AtomicInteger();
        AtomicInteger earlier = future.channel().attr(CLAIMS).setIfAbsent(first);
        AtomicInteger claims = earlier == null ? first : earlier;
        claims.incrementAndGet();
        waiter.onDiscard(channel -> {
            if (claims.decrementAndGet() == 0 && channel.isOpen()) {
                channel.close();
            }
        });
        listen(future, future::channel, waiter::resume, waiter::fail);
    }

    /** Returns what takes the listener off again. */
    private static <V extends @Nullable Object, T extends @Nullable Object> Runnable listen(
            Future<V> future, Supplier<T> value, Consumer<T> onValue, Consumer<Throwable> onFailure) {
        Runnable pass = () -> {
            if (future.isSuccess()) {
                onValue.accept(value.get());
            } else {
                onFailure.accept(future.cause());
            }
        };
        // A listener would go through the future's event loop even now, and that may have ended.
        if (future.isDone()) {
            pass.run();
            return () -> {};
        }
        GenericFutureListener<Future<V>> listener = done -> pass.run();
        future.addListener(listener);
        return () -> future.removeListener(listener);
    }
}
