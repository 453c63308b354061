package dev.fermata.netty;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.*;
import static dev.fermata.netty.NettyAsync.*;
import static dev.fermata.test.AsyncTests.assertThrows;
import static java.time.Duration.ofHours;
import static java.time.Duration.ofSeconds;

import dev.fermata.Loop;
import dev.fermata.TaskLocal;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.test.AsyncTest;
import io.netty.channel.DefaultEventLoop;
import io.netty.channel.EventLoop;
import io.netty.util.concurrent.BlockingOperationException;
import io.netty.util.concurrent.DefaultPromise;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.GenericFutureListener;
import io.netty.util.concurrent.ImmediateEventExecutor;
import io.netty.util.concurrent.Promise;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

@SuppressWarnings("FutureReturnValueIgnored")
final class FutureTest {
    private static final TaskLocal<String> USER = new TaskLocal<>();

    private final IOException failure = new IOException();
    private final List<String> log = new CopyOnWriteArrayList<>();
    private final CountingPromise promise = new CountingPromise();

    private static final class CountingPromise extends DefaultPromise<String> {
        int listeners;

        CountingPromise() {
            super(ImmediateEventExecutor.INSTANCE);
        }

        @Override
        public Promise<String> addListener(GenericFutureListener<? extends Future<? super String>> listener) {
            listeners++;
            return super.addListener(listener);
        }

        @Override
        public Promise<String> removeListener(GenericFutureListener<? extends Future<? super String>> listener) {
            listeners--;
            return super.removeListener(listener);
        }
    }

    @AsyncTest
    void aTimeoutLeavesASharedFutureAloneAndTakesItsListenerOff() {
        await(assertThrows(TimeoutError.class, async(() -> await(promise, ofSeconds(1)))));

        assertThat(promise.listeners).isEqualTo(0);
        promise.setSuccess("late");
        assertThat(await(promise)).isEqualTo("late");
    }

    @AsyncTest
    void aTimeoutCancelsAnOwnedFuture() {
        await(assertThrows(TimeoutError.class, waitFor(owned(promise), 1)));

        assertThat(promise.isCancelled()).isTrue();
    }

    @Async
    private Future<String> tidy() {
        try {
            await(sleep(ofHours(1)));
            return succeeded("slept");
        } finally {
            await(sleep(1));
            log.add("cleaned up");
        }
    }

    @AsyncTest
    void aMethodsFutureIsOwnedOnlyIfNobodyElseHoldsIt() {
        await(assertThrows(TimeoutError.class, async(() -> await(tidy(), ofSeconds(5)))));
        assertThat(log).containsExactly("cleaned up");

        Future<String> held = tidy();
        await(assertThrows(TimeoutError.class, async(() -> await(held, ofSeconds(5)))));
        assertThat(await(held)).isEqualTo("slept");
    }

    @Async
    private static Future<String> failLater(Throwable failure) {
        await(sleep(5));
        return ImmediateEventExecutor.INSTANCE.newFailedFuture(failure);
    }

    @Test
    void aFailureIsThrownAsItselfOrElseReported() {
        List<Throwable> reported = new ArrayList<>();
        Loop loop = Loop.withVirtualTime();
        loop.setExceptionHandler(
                (source, report) -> reported.add(report.exception().orElseThrow()));
        IOException awaited = new IOException("awaited");

        loop.run(async(() -> {
            Future<String> abandoned = failLater(failure);
            Future<String> readLater = failLater(new IOException("read later"));
            await(assertThrows(TimeoutError.class, waitFor(from(abandoned), 1)));
            assertThat(await(assertThrows(IOException.class, from(failLater(awaited)))))
                    .isSameInstanceAs(awaited);
            assertThat(abandoned.isDone()).isTrue();
            assertThat(readLater.cause()).hasMessageThat().isEqualTo("read later");
        }));

        assertThat(reported).containsExactly(failure);
    }

    @Test
    void aFailureInTheLoopsLastTurnIsReportedToo() {
        List<Throwable> reported = new ArrayList<>();
        Loop loop = Loop.withVirtualTime();
        loop.setExceptionHandler(
                (source, report) -> reported.add(report.exception().orElseThrow()));

        loop.run(async(() -> {
            var failing = new dev.fermata.Promise<Boolean>();
            var unused = asyncNetty(() -> {
                failing.complete(true);
                await(failed(failure));
            });
            await(failing);
        }));

        assertThat(reported).containsExactly(failure);
    }

    @AsyncTest
    void aListenersMethodTakesNothingFromTheTaskThatCompletesTheFuture() {
        promise.addListener(done -> asyncNetty(() -> log.add("as " + USER.get())));
        USER.set("ann");

        promise.setSuccess("go");

        await(sleep(1));
        assertThat(log).containsExactly("as null");
    }

    @Test
    void onAnEventLoopTheBodyAndListenersRunThereAndSyncIsRefused() throws Exception {
        EventLoop eventLoop = new DefaultEventLoop();
        CompletableFuture<Boolean> listened = new CompletableFuture<>();
        Callable<Future<Boolean>> start = () -> asyncNetty(() -> !await(promise).isEmpty() && eventLoop.inEventLoop());
        Future<Boolean> future = eventLoop.submit(start).get();

        assertThat(eventLoop.submit(() -> future.sync()).await().cause())
                .isInstanceOf(BlockingOperationException.class);
        promise.setSuccess("from another thread");
        assertThat(future.sync().getNow()).isTrue();
        future.addListener(done -> listened.complete(eventLoop.inEventLoop()));
        assertThat(listened.get()).isTrue();
        eventLoop.shutdownGracefully(0, 0, TimeUnit.SECONDS).sync();
    }

    @Test
    void anEventLoopThatEndsCancelsTheFutureAfterItsCleanup() throws Exception {
        EventLoop eventLoop = new DefaultEventLoop();
        CompletableFuture<List<String>> listened = new CompletableFuture<>();
        Callable<Future<String>> start = () -> asyncNetty(() -> {
            try {
                return await(promise);
            } finally {
                await(sleepMs(20));
                log.add("cleaned up");
            }
        });
        Future<String> future = eventLoop.submit(start).get();
        future.addListener(done -> listened.complete(List.copyOf(log)));

        eventLoop.shutdownGracefully(0, 0, TimeUnit.SECONDS).sync();

        assertThat(listened.get()).containsExactly("cleaned up");
        assertThat(future.isCancelled()).isTrue();
    }
}
