package dev.fermata.io;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.fermata.AsyncCloseable;
import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.internal.io.StreamSink;
import dev.fermata.internal.io.Writer;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A stream of bytes to write in async code. A write ends when all of it has been taken, so a slow reader holds the writer
 * back. One that is cancelled returns at once. If it had sent only a part, later writes throw {@link IOException}. The
 * writes of several tasks take turns, so their bytes don't mix. It belongs to the first loop that uses it.
 *
 * <p>Its {@code try} awaits {@link #closeAsync} in async code, and calls {@link #close} in plain code.
 */
public interface AsyncOutput extends AsyncCloseable {
    /** Writes to a blocking stream on a daemon thread, and flushes it after each write. */
    static AsyncOutput of(OutputStream out) {
        return new Writer(new StreamSink(requireNonNull(out, "out")));
    }

    /** Sends the bytes. They aren't copied, so leave them unchanged until this has ended. */
    default Coroutine<Void> write(byte[] bytes) throws IOException {
        return write(ByteBuffer.wrap(bytes));
    }

    /** Sends the text as UTF-8. */
    default Coroutine<Void> write(String text) throws IOException {
        return write(text.getBytes(UTF_8));
    }

    /** Sends the buffer's remaining bytes. After a cancel, its position shows how far that got. */
    Coroutine<Void> write(ByteBuffer source) throws IOException;

    /**
     * Closes it, and waits until the stream is closed, unless a cancelled write is stuck in that. The stream's failure to
     * close, usually an {@link IOException}, is thrown, or suppressed on the given failure.
     */
    @Override
    default Coroutine<Void> closeAsync(@Nullable Throwable failure) {
        close();
        return Asyncio.done();
    }

    /**
     * Starts to close it, and never blocks a loop. Writes, also those that are waiting, then throw {@link IOException}. If a
     * stream fails to close, that goes to the loop's exception handler. Once the loop has ended, this waits for up to five
     * seconds itself, and throws the failure as an {@link java.io.UncheckedIOException}.
     */
    @Override
    void close();
}
