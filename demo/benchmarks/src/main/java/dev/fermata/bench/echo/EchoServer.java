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
import dev.fermata.net.Tls;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.ssl.SslHandler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.Optional;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** The same server three ways, each on one thread. It prints its port, then its live bytes for each byte of input. Given a key store, it speaks TLS. */
public final class EchoServer {
    static final InetAddress HOST = InetAddress.getLoopbackAddress();
    private static final int BUFFER_BYTES = 1024;
    private static final int RECORD_BYTES = 16_384;
    private static final int BACKLOG = 4096;

    private EchoServer() {}

    public static void main(String[] args) throws IOException, GeneralSecurityException {
        Optional<SSLContext> tls = args.length > 1 ? Optional.of(contextOf(Path.of(args[1]))) : Optional.empty();
        Thread.ofPlatform().daemon().start(() -> {
            switch (args[0]) {
                case "Fermata" -> serveWithFermata(tls);
                case "Netty" -> serveWithNetty(tls);
                default -> Thread.startVirtualThread(EchoServer::serveWithVirtualThreads);
            }
        });
        while (System.in.read() >= 0) {
            System.out.println(Child.liveBytes());
        }
        System.exit(0);
    }

    /** It has the store's certificate, and trusts it. */
    static SSLContext contextOf(Path file) throws IOException, GeneralSecurityException {
        char[] password = "secret".toCharArray();
        KeyStore store = KeyStore.getInstance(file.toFile(), password);
        KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
        keys.init(store, password);
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), trust.getTrustManagers(), null);
        return context;
    }

    private static void serveWithFermata(Optional<SSLContext> tls) {
        String host = HOST.getHostAddress();
        run(async(() -> {
            try (Server server = await(
                    tls.isPresent()
                            ? Tls.listen(host, 0, tls.get(), EchoServer::echo)
                            : Tcp.listen(host, 0, EchoServer::echo))) {
                System.out.println(server.port());
                await(server.serveForever());
            }
        }));
    }

    @Async
    private static Coroutine<Void> echo(Connection connection) throws IOException {
        while (true) {
            byte[] bytes = await(connection.read(RECORD_BYTES));
            if (bytes.length == 0) {
                return done();
            }
            await(connection.write(bytes));
        }
    }

    private static void serveWithNetty(Optional<SSLContext> tls) {
        NettyEcho echo = new NettyEcho();
        var server = new ServerBootstrap()
                .group(new MultiThreadIoEventLoopGroup(1, NioIoHandler.newFactory()))
                .channel(NioServerSocketChannel.class)
                .option(ChannelOption.SO_BACKLOG, BACKLOG)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        tls.map(SSLContext::createSSLEngine).ifPresent(engine -> {
                            engine.setUseClientMode(false);
                            channel.pipeline().addLast(new SslHandler(engine));
                        });
                        channel.pipeline().addLast(echo);
                    }
                })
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
