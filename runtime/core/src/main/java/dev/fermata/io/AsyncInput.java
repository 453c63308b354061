package dev.fermata.io;

import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.internal.io.Reader;
import dev.fermata.internal.io.StreamSource;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A stream of bytes to read in async code. A read that is cancelled, times out or fails takes no bytes, so the next one
 * finds them. One whose value is discarded, as by a {@code race}, puts its bytes back. The reads of several tasks take
 * turns. It belongs to the first loop that uses it.
 *
 * <p>A negative number of bytes is an {@link IllegalArgumentException}.
 */
public interface AsyncInput extends AutoCloseable {
    /**
     * Reads a blocking stream, such as a serial device, a pipe or {@code System.in}, on a daemon thread. A cancel returns at
     * once and leaves that thread waiting, and what it gets goes to the next read. It may read ahead, so wrap a stream
     * once, and read it in no other way.
     */
    static AsyncInput of(InputStream in) {
        return new Reader(new StreamSource(requireNonNull(in, "in")));
    }

    /** Waits for some bytes, and returns at most {@code max}, which must be 1 or more. At the end of the stream the array is empty. */
    Coroutine<byte[]> read(int max) throws IOException;

    /** Waits for exactly {@code n} bytes. If the stream ends first, that is an {@link EOFException}. */
    Coroutine<byte[]> readExactly(int n) throws IOException;

    /**
     * Waits for some bytes, puts them in the buffer and returns their number. As with a channel, that is -1 at the end of
     * the stream and 0 for a buffer with no room.
     */
    Coroutine<Integer> readInto(ByteBuffer target) throws IOException;

    /** As {@link #readLine(int)}, with a limit of 65,536 bytes. */
    default Coroutine<@Nullable String> readLine() throws IOException {
        return readLine(65_536);
    }

    /**
     * Waits for a line of UTF-8, and returns it without its LF or CRLF. The last line needs neither; after it comes null.
     * A line of more than {@code maxBytes} is an {@link IOException} as soon as that shows.
     */
    Coroutine<@Nullable String> readLine(int maxBytes) throws IOException;

    /**
     * Waits for the separator, which must not be empty, and returns the bytes before it. The separator is consumed. If the
     * stream ends first, that is an {@link EOFException}. More than {@code max} bytes before it is another {@link
     * IOException}, as soon as that shows.
     */
    Coroutine<byte[]> readUntil(byte[] separator, int max) throws IOException;

    /** Waits for the end of the stream, and returns all that was left. More than {@code max} bytes is an {@link IOException}. */
    Coroutine<byte[]> readAll(int max) throws IOException;

    /**
     * Closes it, without waiting for input. Reads, also those that are waiting, then throw {@link IOException}. A stream from
     * {@code new FileInputStream} or {@code Files.newInputStream} takes no more bytes from its file or device.
     */
    @Override
    void close();
}
