package dev.fermata.internal.io;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Environment;
import java.io.FileInputStream;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import org.jspecify.annotations.Nullable;

/** Reads a blocking stream, a chunk at a time and only when a reader has run out. */
public final class StreamSource extends BlockingStream implements Source {
    /** The most that a close waits for a file's read to stop. That is one signal to a thread, and takes microseconds. */
    private static final long STOP_MILLIS = 100;

    private final InputStream in;

    /** Whether closing the stream ends a read that is waiting. */
    private final boolean stopsOnClose;

    private @Nullable ByteBuffer chunk;

    public StreamSource(InputStream in) {
        // Only a read through its channel ends when a FileInputStream is closed. A subclass may read in its own way.
        this.in = in.getClass() == FileInputStream.class
                ? Channels.newInputStream(((FileInputStream) in).getChannel())
                : in;
        stopsOnClose = this.in.getClass().getName().equals("sun.nio.ch.ChannelInputStream");
    }

    @Override
    public @Nullable ByteBuffer receive(int wanted) {
        ByteBuffer buffer = chunk == null ? ByteBuffer.allocate(CHUNK_BYTES) : chunk;
        chunk = buffer;
        if (call != null && call.isDone()) {
            int count = takeOutcome();
            if (count != 0) {
                return count < 0 ? null : buffer.clear().limit(count);
            }
        }
        if (call == null) {
            call = PendingCall.start("a stream's input", () -> in.read(buffer.array()));
        }
        return NOTHING;
    }

    @Override
    void closeOffTheLoop() {
        PendingCall<Boolean> closing = PendingCall.start("a stream to close", () -> {
            in.close();
            return true;
        });
        if (stopsOnClose
                && call != null
                && !call.isDone()
                && !Environment.current().isSimulated()) {
            // Or the read could take bytes that come just after this has returned.
            closing.endsWithin(STOP_MILLIS);
        }
    }

    @Override
    public Coroutine<Void> whenReadable() {
        return whenCallHasEnded();
    }
}
