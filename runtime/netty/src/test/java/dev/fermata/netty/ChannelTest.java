package dev.fermata.netty;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.*;
import static dev.fermata.netty.NettyAsync.*;
import static dev.fermata.test.AsyncTests.assertThrows;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;

import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.test.AsyncTest;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.pool.AbstractChannelPoolHandler;
import io.netty.channel.pool.FixedChannelPool;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.Future;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.SocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Over loopback sockets. */
@SuppressWarnings("FutureReturnValueIgnored")
final class ChannelTest {
    private final EventLoopGroup group = new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory());
    private final BlockingQueue<String> received = new LinkedBlockingQueue<>();
    private final Bootstrap bootstrap =
            new Bootstrap().group(group).channel(NioSocketChannel.class).handler(new Gate());

    private volatile CompletableFuture<Void> mayConnect = CompletableFuture.completedFuture(null);
    private volatile CompletableFuture<Void> mayWrite = CompletableFuture.completedFuture(null);
    private Channel server;
    private SocketAddress address;

    /** Holds connects and writes back until the test lets them go. */
    @ChannelHandler.Sharable
    private final class Gate extends ChannelOutboundHandlerAdapter {
        @Override
        public void connect(
                ChannelHandlerContext context, SocketAddress peer, SocketAddress own, ChannelPromise promise) {
            mayConnect.thenRun(() -> context.connect(peer, own, promise));
        }

        @Override
        public void flush(ChannelHandlerContext context) {
            mayWrite.thenRun(context::flush);
        }
    }

    @BeforeEach
    void serve() throws InterruptedException {
        ChannelInitializer<Channel> reading = new ChannelInitializer<>() {
            @Override
            protected void initChannel(Channel accepted) {
                StringBuilder text = new StringBuilder();
                accepted.closeFuture().addListener(closed -> received.add(text.toString()));
                accepted.pipeline().addLast(new SimpleChannelInboundHandler<ByteBuf>() {
                    @Override
                    protected void channelRead0(ChannelHandlerContext context, ByteBuf bytes) {
                        text.append(bytes.toString(UTF_8));
                    }
                });
            }
        };
        server = new ServerBootstrap()
                .group(group)
                .channel(NioServerSocketChannel.class)
                .childHandler(reading)
                .bind(InetAddress.getLoopbackAddress(), 0)
                .sync()
                .channel();
        address = server.localAddress();
    }

    @AfterEach
    void stop() throws InterruptedException {
        group.shutdownGracefully(0, 0, TimeUnit.SECONDS).sync();
    }

    // The manual's example.
    @Async
    Future<Void> send(SocketAddress peer, String message) {
        Channel channel = await(bootstrap.connect(peer), ofSeconds(30));
        try {
            await(channel.writeAndFlush(Unpooled.copiedBuffer(message, UTF_8)));
            return succeeded(null);
        } finally {
            await(channel.close());
        }
    }

    @Test
    void manyMethodsConnectWriteAndClose() throws Exception {
        List<String> sent = new ArrayList<>();
        List<Future<Void>> sends = new ArrayList<>();
        for (int i = 0; i < 20; i++) {
            String message = "message " + i;
            sent.add(message);
            sends.add(
                    i % 2 == 0
                            ? send(address, message)
                            : group.submit(() -> send(address, message)).get());
        }

        List<String> arrived = new ArrayList<>();
        for (Future<Void> send : sends) {
            send.sync();
            arrived.add(received.take());
        }
        assertThat(arrived).containsExactlyElementsIn(sent);
    }

    @Async
    private static Future<Void> closeOf(Channel channel) {
        return channel.close();
    }

    @AsyncTest(realTime = true)
    void aMethodCanReturnAChannelFutureAsAFutureOfVoid() {
        assertThat(await(closeOf(server))).isNull();
        assertThat(server.isOpen()).isFalse();
    }

    @AsyncTest(realTime = true)
    void aFailedConnectThrowsItsCause() {
        ChannelFuture connect = heldConnect();
        ConnectException refused = new ConnectException();
        Task<Channel> waiting = createTask(from(connect));
        await(sleep(0));

        ((ChannelPromise) connect).setFailure(refused);

        assertThat(await(assertThrows(ConnectException.class, waiting))).isSameInstanceAs(refused);
    }

    private ChannelFuture heldConnect() {
        mayConnect = new CompletableFuture<>();
        return bootstrap.connect(address);
    }

    @AsyncTest(realTime = true)
    void aChannelThatConnectsAfterACancelIsClosed() {
        ChannelFuture connect = heldConnect();
        await(assertThrows(TimeoutError.class, waitForMs(from(connect), 1)));

        mayConnect.complete(null);

        assertThat(await(toThread(() -> received.take()))).isEmpty();
        assertThat(connect.isSuccess()).isTrue();
    }

    @AsyncTest(realTime = true)
    void aChannelThatAGatherDropsIsClosed() {
        ChannelFuture connect = heldConnect();
        Future<Void> plain = connect;
        Coroutine<Void> failing = async(() -> {
            mayConnect.complete(null);
            await(plain);
            await(sleep(0));
            await(failed(new IOException()));
        });

        await(assertThrows(IOException.class, gather(from(connect), failing)));

        assertThat(await(toThread(() -> received.take()))).isEmpty();
        assertThat(connect.isSuccess()).isTrue();
    }

    @AsyncTest(realTime = true)
    void aChannelThatAnotherAwaitGetsStaysOpen() {
        ChannelFuture connect = heldConnect();
        await(assertThrows(TimeoutError.class, waitForMs(from(connect), 1)));
        Task<Channel> other = createTask(from(connect));
        await(sleep(0));

        mayConnect.complete(null);

        await(assertCarries(await(other)));
    }

    @AsyncTest(realTime = true)
    void aConnectThatIsKeptForLaterStaysOpen() {
        ChannelFuture connect = heldConnect();
        await(assertThrows(TimeoutError.class, waitForMs(from(connect, unused -> {}), 1)));

        mayConnect.complete(null);
        await(toThread(() -> connect.sync()));

        await(assertCarries(await(connect)));
    }

    @AsyncTest(realTime = true)
    void anOwnedConnectIsCancelledAndClosed() {
        ChannelFuture connect = heldConnect();

        await(assertThrows(TimeoutError.class, waitForMs(owned(connect), 1)));

        assertThat(connect.isCancelled()).isTrue();
        await(connect.channel().closeFuture());
    }

    @AsyncTest(realTime = true)
    void aCancelledWriteLeavesItsChannelOpen() {
        Channel channel = await(bootstrap.connect(address));
        mayWrite = new CompletableFuture<>();
        ChannelFuture write = channel.writeAndFlush(Unpooled.EMPTY_BUFFER);
        await(assertThrows(TimeoutError.class, waitForMs(from(write), 1)));

        mayWrite.complete(null);

        await(assertCarries(await(write)));
    }

    @Async
    private Coroutine<Void> assertCarries(Channel channel) {
        await(channel.writeAndFlush(Unpooled.copiedBuffer("still open", UTF_8)));
        await(channel.close());
        assertThat(await(toThread(() -> received.take()))).isEqualTo("still open");
        return done();
    }

    @AsyncTest(realTime = true)
    void aPoolGetsBackAChannelThatComesTooLate() {
        AbstractChannelPoolHandler nothing = new AbstractChannelPoolHandler() {
            @Override
            public void channelCreated(Channel channel) {}
        };
        FixedChannelPool pool = new FixedChannelPool(bootstrap.remoteAddress(address), nothing, 1);
        Channel only = await(pool.acquire());
        await(assertThrows(TimeoutError.class, waitForMs(from(pool.acquire(), pool::release), 1)));

        await(pool.release(only));

        assertThat(await(pool.acquire())).isSameInstanceAs(only);
    }
}
