package dev.fermata.bench.echo;

import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.run;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.bench.jvm.Child;
import dev.fermata.net.Connection;
import dev.fermata.net.Server;
import dev.fermata.net.Tcp;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** The same server three ways, each on one thread. It prints its port, then its live bytes for each byte of input. */
public final class EchoServer {
    static final InetAddress HOST = InetAddress.getLoopbackAddress();
    private static final int BUFFER_BYTES = 1024;
    private static final int BACKLOG = 4096;

    private EchoServer() {}

    public static void main(String[] args) throws IOException {
        Thread.ofPlatform().daemon().start(() -> {
            switch (args[0]) {
                case "Fermata" -> serveWithFermata();
                case "Netty" -> serveWithNetty();
                default -> Thread.startVirtualThread(EchoServer::serveWithVirtualThreads);
            }
        });
        while (System.in.read() >= 0) {
            System.out.println(Child.liveBytes());
        }
        System.exit(0);
    }

    private static void serveWithFermata() {
        run(async(() -> {
            try (Server server = await(Tcp.listen(HOST.getHostAddress(), 0, EchoServer::echo))) {
                System.out.println(server.port());
                await(server.serveForever());
            }
        }));
    }

    @Async
    private static Coroutine<Void> echo(Connection connection) throws IOException {
        while (true) {
            byte[] bytes = await(connection.read(BUFFER_BYTES));
            if (bytes.length == 0) {
                return done();
            }
            await(connection.write(bytes));
        }
    }

    private static void serveWithNetty() {
        var server = new ServerBootstrap()
                .group(new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory()))
                .channel(NioServerSocketChannel.class)
                .option(ChannelOption.SO_BACKLOG, BACKLOG)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childHandler(new NettyEcho())
                .bind(HOST, 0)
                .syncUninterruptibly()
                .channel();
        System.out.println(((InetSocketAddress) server.localAddress()).getPort());
    }

    @ChannelHandler.Sharable
    private static final class NettyEcho extends ChannelInboundHandlerAdapter {
        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // The client checks each echo.
        public void channelRead(ChannelHandlerContext context, Object bytes) {
            context.write(bytes, context.voidPromise());
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext context) {
            context.flush();
        }
    }

    private static void serveWithVirtualThreads() {
        try (ServerSocket server = new ServerSocket(0, BACKLOG, HOST)) {
            System.out.println(server.getLocalPort());
            while (true) {
                Socket socket = server.accept();
                Thread.startVirtualThread(() -> echoBlocking(socket));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void echoBlocking(Socket socket) {
        try (socket) {
            socket.setTcpNoDelay(true);
            var input = socket.getInputStream();
            var output = socket.getOutputStream();
            byte[] bytes = new byte[BUFFER_BYTES];
            for (int count = input.read(bytes); count >= 0; count = input.read(bytes)) {
                output.write(bytes, 0, count);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
