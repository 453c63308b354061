package dev.fermata.rules.driver;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.toThread;
import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.annotations.Async;
import dev.fermata.rules.support.Failures;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPipeline;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Hosts with habits of their own: a Netty pipeline, which drops what nobody handles, and a pool of threads.
 *
 * @see "Semantics: A host's call runs its task at once"
 * @see "Semantics: Loops on one host are independent"
 */
@SuppressWarnings("FutureReturnValueIgnored")
final class HostKindRulesTest {
    /** Adds the handler of the data only once it has been told that some has come. */
    @Async
    private static CompletableFuture<Void> handleLate(ChannelPipeline pipeline, CompletableFuture<Void> arrived) {
        await(arrived);
        pipeline.addLast(new ChannelInboundHandlerAdapter() {
            @Override
            public void channelRead(ChannelHandlerContext context, Object data) {
                context.writeAndFlush(data);
            }
        });
        return completedFuture(null);
    }

    @Test
    void aHandlerThatATaskAddsGetsTheDataOfTheSameNettyCallback() throws Exception {
        EventLoopGroup group = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
        Loop loop = Loop.on(group.next());
        loop.submit(done()).join();
        try {
            Channel server = new ServerBootstrap()
                    .group(group)
                    .channel(NioServerSocketChannel.class)
                    .childHandler(new ChannelInboundHandlerAdapter() {
                        @Override
                        public void channelRead(ChannelHandlerContext context, Object data) {
                            CompletableFuture<Void> arrived = new CompletableFuture<>();
                            handleLate(context.pipeline(), arrived);
                            arrived.complete(null);
                            context.fireChannelRead(data).close();
                        }
                    })
                    .bind(InetAddress.getLoopbackAddress(), 0)
                    .sync()
                    .channel();
            try (Socket client = new Socket()) {
                client.connect(server.localAddress());
                client.getOutputStream().write(42);
                assertThat(client.getInputStream().read()).isEqualTo(42);
            }
        } finally {
            loop.shutdown().join();
            group.shutdownGracefully(0, 10, TimeUnit.SECONDS).syncUninterruptibly();
        }
    }

    @Async
    private static Coroutine<Void> takeSteps(AtomicInteger running, AtomicBoolean overlapped) {
        for (int step = 0; step < 50; step++) {
            if (running.incrementAndGet() > 1) {
                overlapped.set(true);
            }
            Thread.onSpinWait();
            running.decrementAndGet();
            await(step % 2 == 0 ? sleep(1e-6) : toThread(() -> {}));
        }
        return done();
    }

    @ParameterizedTest
    @ValueSource(strings = {"JDK pool", "disguised pool", "Netty group"})
    void aHostWithSeveralThreadsWorksOrIsRefusedWithAdvice(String kind) {
        ScheduledExecutorService pool = switch (kind) {
            case "JDK pool" -> Executors.newScheduledThreadPool(4);
            case "disguised pool" ->
                Executors.unconfigurableScheduledExecutorService(Executors.newScheduledThreadPool(4));
            default -> new MultiThreadIoEventLoopGroup(4, NioIoHandler.newFactory());
        };
        AtomicInteger running = new AtomicInteger();
        AtomicBoolean overlapped = new AtomicBoolean();
        try {
            Loop loop = Loop.on(pool);
            Stream.generate(() -> loop.submit(takeSteps(running, overlapped)))
                    .limit(8)
                    .toList()
                    .forEach(CompletableFuture::join);
            loop.shutdown().join();
        } catch (RuntimeException refused) {
            assertThat(Failures.reachable(refused, List.of()).toString()).containsMatch("(single|one) thread");
        } finally {
            pool.shutdown();
        }
        assertThat(overlapped.get()).isFalse();
    }
}
