package dev.fermata.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.ReadOnlyBufferException;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * One TCP connection, with {@code TCP_NODELAY} on. It belongs to the loop that opened it, and is closed when that ends.
 *
 * <p>A read that is cancelled loses no bytes. A write ends when the socket has taken all of it, so a slow peer holds the
 * writer back; one that is cancelled may have sent a part. The reads of several tasks take turns, and so do their writes.
 */
public final class Connection implements AutoCloseable {
    private static final int DEFAULT_LINE_LIMIT = 64 * 1024;

    private final Endpoint endpoint;
    private final Reader reader;
    private final Writer writer;
    private final InetSocketAddress remoteAddress;

    Connection(Endpoint endpoint) throws IOException {
        this.endpoint = endpoint;
        reader = new Reader(endpoint);
        writer = new Writer(endpoint);
        SocketChannel channel = endpoint.socket();
        try {
            remoteAddress = (InetSocketAddress) requireNonNull(channel.getRemoteAddress());
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
        } catch (IOException e) {
            endpoint.close();
            throw e;
        }
    }

    /**
     * Waits for some bytes, and gives at most {@code max}. At the end of the stream it gives none.
     *
     * @throws IllegalArgumentException if {@code max} is less than one
     */
    public Coroutine<byte[]> read(int max) throws IOException {
        checkAtLeast(1, max);
        return reader.read(max);
    }

    /** Waits for exactly {@code n} bytes. If the stream ends first, that is an {@link EOFException} and takes none. */
    public Coroutine<byte[]> readExactly(int n) throws IOException {
        checkAtLeast(0, n);
        return reader.readExactly(n);
    }

    /**
     * Waits for some bytes, puts them in the buffer and gives their number. As with a channel, that is -1 at the end of
     * the stream and 0 for a buffer with no room.
     */
    public Coroutine<Integer> readInto(ByteBuffer target) throws IOException {
        if (target.isReadOnly()) {
            throw new ReadOnlyBufferException();
        }
        return reader.readInto(target);
    }

    /** As {@link #readLine(int)}, with a limit of 65,536 bytes. */
    public Coroutine<@Nullable String> readLine() throws IOException {
        return readLine(DEFAULT_LINE_LIMIT);
    }

    /**
     * Waits for a line of UTF-8, and gives it without its LF or CRLF. The last line needs neither; after it comes null.
     * A line of more than {@code maxBytes} is an {@link IOException} as soon as that shows, and stays unread.
     */
    public Coroutine<@Nullable String> readLine(int maxBytes) throws IOException {
        checkAtLeast(0, maxBytes);
        return reader.readLine(maxBytes);
    }

    private static void checkAtLeast(int least, int bytes) {
        if (bytes < least) {
            throw new IllegalArgumentException("The number of bytes must be " + least + " or more, not " + bytes);
        }
    }

    /** Sends the bytes. They aren't copied, so leave them unchanged until this has ended. */
    public Coroutine<Void> write(byte[] bytes) throws IOException {
        return write(ByteBuffer.wrap(bytes));
    }

    /** Sends the text as UTF-8. */
    public Coroutine<Void> write(String text) throws IOException {
        return write(text.getBytes(UTF_8));
    }

    /** Sends the buffer's remaining bytes. After a cancel, its position shows how far that got. */
    public Coroutine<Void> write(ByteBuffer source) throws IOException {
        return writer.write(requireNonNull(source, "source"));
    }

    /** Ends the stream that the peer reads. Reading from the peer goes on. */
    public void shutdownOutput() {
        endpoint.sockets.scheduler.checkThread();
        try {
            endpoint.socket().shutdownOutput();
        } catch (IOException alreadyGone) {
            // Its output has ended anyway, and the next read or write says why.
        }
    }

    /** The peer's address. */
    public InetSocketAddress remoteAddress() {
        return remoteAddress;
    }

    /** Closes it. Reads and writes, also those that are waiting, then throw {@link IOException}. */
    @Override
    public void close() {
        endpoint.close();
        reader.dropInput();
    }

    @Override
    public String toString() {
        return "Connection to " + remoteAddress;
    }
}
