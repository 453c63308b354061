package dev.fermata.rules.driver;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.toThread;
import static dev.fermata.Asyncio.waitForMs;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Loop;
import dev.fermata.net.Tcp;
import dev.fermata.sync.AsyncLock;
import dev.fermata.sync.AsyncQueue;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** {@link Loop#on}, with a real Netty event loop as the host. */
final class NettyHostTest {
    private final EventLoopGroup group = new MultiThreadIoEventLoopGroup(2, NioIoHandler.newFactory());
    private final EventLoop netty = group.next();
    private final Loop loop = Loop.on(netty);

    @AfterEach
    void stop() {
        loop.shutdown().join();
        group.shutdownGracefully(0, 10, TimeUnit.SECONDS).syncUninterruptibly();
    }

    @Test
    void tasksAndTimersRunOnTheHostsThread() {
        assertThat(loop.submit(async(() -> {
                            await(gatherSettled(waitForMs(sleep(3600.0), 1), toThread(() -> 1)));
                            return netty.inEventLoop();
                        }))
                        .join())
                .isTrue();
    }

    @Test
    void theHostsOwnCodeCanFeedAWaitingTask() throws Exception {
        AsyncQueue<String> queue = new AsyncQueue<>();
        CompletableFuture<String> taken = loop.submit(queue.take());
        loop.submit(sleep(0)).join();

        assertThat(netty.submit(() -> queue.offer("from Netty")).get()).isTrue();
        assertThat(taken.join()).isEqualTo("from Netty");
    }

    @Test
    void aBusyTaskLeavesTheHostItsTurns() throws Exception {
        CompletableFuture<Void> busy = loop.submit(async(() -> {
            while (true) {
                await(sleep(0));
            }
        }));
        loop.submit(done()).join();
        assertThat(netty.submit(busy::isDone).get()).isFalse();
    }

    @Test
    void shutdownWaitsForCleanupAndLeavesTheHostRunning() throws Exception {
        AtomicBoolean cleaned = new AtomicBoolean();
        CompletableFuture<Void> task = loop.submit(async(() -> {
            try {
                await(sleep(3600.0));
            } finally {
                await(sleepMs(1));
                cleaned.set(true);
            }
        }));
        loop.submit(done()).join();

        loop.shutdown().join();

        assertThat(cleaned.get()).isTrue();
        assertThat(task.isCancelled()).isTrue();
        assertThrows(RejectedExecutionException.class, () -> loop.execute(() -> {}));
        assertThat(netty.submit(() -> "alive").get()).isEqualTo("alive");
    }

    @Test
    void loopsOnTwoThreadsShareNothing() {
        Loop other = Loop.on(group.next());
        AsyncLock lock = new AsyncLock();
        loop.submit(lock.acquire()).join();

        var thrown = assertThrows(CompletionException.class, other.submit(lock.acquire())::join);
        assertThat(thrown).hasCauseThat().isInstanceOf(IllegalStateException.class);
        other.shutdown().join();
    }

    @Test
    void socketsAndRunAreRefusedWithAReason() throws IOException {
        var thrown = assertThrows(
                CompletionException.class, loop.submit(Tcp.listen("127.0.0.1", 0, connection -> done()))::join);
        assertThat(thrown).hasCauseThat().hasMessageThat().contains("hosted by Loop.on");
        assertThrows(IllegalStateException.class, () -> loop.run(done()));
    }

    @Test
    void aHostThatHasShutDownRefusesWork() {
        ScheduledExecutorService host = Executors.newSingleThreadScheduledExecutor();
        Loop orphan = Loop.on(host);
        host.shutdown();
        assertThrows(RejectedExecutionException.class, () -> orphan.submit(done()));
        assertThrows(CompletionException.class, orphan.shutdown()::join);
    }
}
