package dev.fermata.bench.grpc;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.MethodDescriptor;
import io.grpc.ServerServiceDefinition;
import io.grpc.netty.shaded.io.grpc.netty.NettyChannelBuilder;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.CompletableFuture;

/**
 * A server with one method, and a channel to it. Messages are bare bytes, so that no parsing hides the cost of a call.
 */
record EchoLink(Channel channel) {
    private static final MethodDescriptor<byte[], byte[]> ECHO = MethodDescriptor.newBuilder(new Bytes(), new Bytes())
            .setType(MethodDescriptor.MethodType.UNARY)
            .setFullMethodName("bench/echo")
            .build();

    /** It lasts as long as the JVM. */
    static EchoLink open(ServerCalls.UnaryMethod<byte[], byte[]> method, boolean isDirect) throws IOException {
        var server = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .addService(ServerServiceDefinition.builder("bench")
                        .addMethod(ECHO, ServerCalls.asyncUnaryCall(method))
                        .build());
        var address = (isDirect ? server.directExecutor() : server)
                .build()
                .start()
                .getListenSockets()
                .get(0);
        var channel = NettyChannelBuilder.forAddress(address).usePlaintext();
        return new EchoLink((isDirect ? channel.directExecutor() : channel).build());
    }

    /** What a generated stub has. */
    void echo(byte[] request, StreamObserver<byte[]> out) {
        ClientCalls.asyncUnaryCall(channel.newCall(ECHO, CallOptions.DEFAULT), request, out);
    }

    /** Completes the future on the thread that gets the channel's responses. */
    void completeInCallback(CompletableFuture<Void> future) {
        echo(new byte[0], new StreamObserver<>() {
            @Override
            public void onNext(byte[] response) {}

            @Override
            public void onError(Throwable failure) {
                future.completeExceptionally(failure);
            }

            @Override
            public void onCompleted() {
                future.complete(null);
            }
        });
    }

    private static final class Bytes implements MethodDescriptor.Marshaller<byte[]> {
        @Override
        public InputStream stream(byte[] message) {
            return new ByteArrayInputStream(message);
        }

        @Override
        public byte[] parse(InputStream in) {
            try {
                return in.readNBytes(in.available());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
