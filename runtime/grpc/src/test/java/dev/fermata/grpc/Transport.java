package dev.fermata.grpc;

import io.grpc.ManagedChannelBuilder;
import io.grpc.Server;
import io.grpc.ServerBuilder;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.NettyServerBuilder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;

/** Each of gRPC's transports, with its default pool and with direct executors. */
enum Transport {
    NETTY,
    NETTY_DIRECT,
    SHADED,
    SHADED_DIRECT,
    IN_PROCESS,
    IN_PROCESS_DIRECT;

    /** A fixed one, since gRPC's own grows to megabytes. */
    static final int WINDOW = 64 * 1024;

    ServerBuilder<?> server() {
        SocketAddress any = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
        ServerBuilder<?> builder = switch (this) {
            case NETTY, NETTY_DIRECT -> NettyServerBuilder.forAddress(any).flowControlWindow(WINDOW);
            case SHADED, SHADED_DIRECT ->
                io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder.forAddress(any)
                        .flowControlWindow(WINDOW);
            case IN_PROCESS, IN_PROCESS_DIRECT -> InProcessServerBuilder.forName(InProcessServerBuilder.generateName());
        };
        return isDirect() ? builder.directExecutor() : builder;
    }

    ManagedChannelBuilder<?> channelTo(Server server) {
        SocketAddress address = server.getListenSockets().get(0);
        ManagedChannelBuilder<?> builder = switch (this) {
            case NETTY, NETTY_DIRECT -> NettyChannelBuilder.forAddress(address).flowControlWindow(WINDOW);
            case SHADED, SHADED_DIRECT ->
                io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder.forAddress(address)
                        .flowControlWindow(WINDOW);
            case IN_PROCESS, IN_PROCESS_DIRECT -> InProcessChannelBuilder.forAddress(address);
        };
        builder.usePlaintext();
        return isDirect() ? builder.directExecutor() : builder;
    }

    private boolean isDirect() {
        return name().endsWith("_DIRECT");
    }
}
