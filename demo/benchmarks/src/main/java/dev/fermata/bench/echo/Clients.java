package dev.fermata.bench.echo;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** The load generator. Each connection sends a message, checks the echo, and sends the next. */
final class Clients implements AutoCloseable {
    private static final int MESSAGE_BYTES = 64;

    private final Selector selector = Selector.open();
    private final List<Client> clients = new ArrayList<>();

    record Result(double perSecond, double p99Micros) {}

    Clients(int port, int count) throws IOException {
        while (clients.size() < count) {
            SocketChannel channel = SocketChannel.open(new InetSocketAddress(EchoServer.HOST, port));
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
            Client client = new Client(channel);
            channel.register(selector, SelectionKey.OP_READ, client);
            clients.add(client);
        }
    }

    /** Keeps the load up for this long, then waits for the echoes that are under way. */
    Result run(Duration length) throws IOException {
        LongStream.Builder latencies = LongStream.builder();
        long start = System.nanoTime();
        for (Client client : clients) {
            client.send();
        }
        for (int underWay = clients.size();
                underWay > 0;
                selector.selectedKeys().clear()) {
            if (selector.select(10_000) == 0) {
                throw new IOException("The server stopped answering");
            }
            for (SelectionKey key : selector.selectedKeys()) {
                Client client = (Client) key.attachment();
                if (client.receive()) {
                    long now = System.nanoTime();
                    latencies.add(now - client.sentAt);
                    if (now - start < length.toNanos()) {
                        client.send();
                    } else {
                        underWay--;
                    }
                }
            }
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        long[] sorted = latencies.build().sorted().toArray();
        return new Result(sorted.length / seconds, sorted[(int) (sorted.length * 0.99)] / 1e3);
    }

    @Override
    public void close() throws IOException {
        selector.close();
        for (Client client : clients) {
            client.channel.close();
        }
    }

    private static final class Client {
        private final SocketChannel channel;
        private final ByteBuffer message = ByteBuffer.allocateDirect(MESSAGE_BYTES);
        private long sentAt;

        Client(SocketChannel channel) {
            this.channel = channel;
        }

        void send() throws IOException {
            sentAt = System.nanoTime();
            if (channel.write(message.clear().putLong(0, sentAt)) < MESSAGE_BYTES) {
                throw new IOException("An idle socket took only part of a message");
            }
            message.clear().putLong(0, 0);
        }

        /** Returns true when the echo is whole. */
        boolean receive() throws IOException {
            if (channel.read(message) < 0 || (!message.hasRemaining() && message.getLong(0) != sentAt)) {
                throw new IOException("The server didn't echo the message");
            }
            return !message.hasRemaining();
        }
    }
}
