package dev.fermata.bench.fanout;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;

/** Connections that each ask for a product as soon as they have the last one, and check every answer. */
final class Shoppers implements AutoCloseable {
    private static final int CONNECTIONS = 64;
    private static final byte[] REQUEST =
            "GET /products/tea HTTP/1.1\r\nHost: 127.0.0.1\r\nx-request-id: r1\r\n\r\n".getBytes(US_ASCII);
    private static final String BODY = """
            {"details":{"product":"tea","from":"details","request":"r1"},\
            "price":{"product":"tea","from":"price","request":"r1"},\
            "stock":{"product":"tea","from":"stock","request":"r1"}}""";

    private final Selector selector = Selector.open();

    Shoppers(int port) throws IOException {
        for (int i = 0; i < CONNECTIONS; i++) {
            SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port))
                    .configureBlocking(false)
                    .register(selector, SelectionKey.OP_READ, ByteBuffer.allocate(1024));
        }
    }

    /** Gives the number of answers. */
    long run(Duration length) throws IOException {
        long end = System.nanoTime() + length.toNanos();
        for (SelectionKey key : selector.keys()) {
            ask(key);
        }
        long answers = 0;
        int waiting = CONNECTIONS;
        while (waiting > 0) {
            selector.select();
            for (SelectionKey key : selector.selectedKeys()) {
                if (readAnswer(key)) {
                    answers++;
                    if (System.nanoTime() < end) {
                        ask(key);
                    } else {
                        waiting--;
                    }
                }
            }
            selector.selectedKeys().clear();
        }
        return answers;
    }

    private static void ask(SelectionKey key) throws IOException {
        ((SocketChannel) key.channel()).write(ByteBuffer.wrap(REQUEST));
    }

    private static boolean readAnswer(SelectionKey key) throws IOException {
        ByteBuffer buffer = (ByteBuffer) key.attachment();
        int read = ((SocketChannel) key.channel()).read(buffer);
        String answer = new String(buffer.array(), buffer.arrayOffset(), buffer.position(), US_ASCII);
        int head = answer.indexOf("\r\n\r\n");
        if (read < 0
                || (head >= 0 && !(answer.startsWith("HTTP/1.1 200") && BODY.startsWith(answer.substring(head + 4))))) {
            throw new IOException("A wrong answer: " + answer);
        }
        boolean whole = answer.endsWith(BODY);
        if (whole) {
            buffer.clear();
        }
        return whole;
    }

    @Override
    public void close() throws IOException {
        for (SelectionKey key : selector.keys()) {
            key.channel().close();
        }
        selector.close();
    }
}
