package dev.fermata.internal.io;

import dev.fermata.Coroutine;
import java.io.InputStream;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Reads a blocking stream, a chunk at a time and only when a reader has run out. */
public final class StreamSource extends BlockingStream implements Source {
    private final InputStream in;
    private @Nullable ByteBuffer chunk;

    public StreamSource(InputStream in) {
        this.in = in;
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
            call = Pending.start("a stream's input", () -> in.read(buffer.array()));
        }
        return NOTHING;
    }

    @Override
    void closeOffTheLoop() {
        Pending.start("a stream to close", () -> {
            in.close();
            return true;
        });
    }

    @Override
    public Coroutine<Void> whenReadable() {
        return whenCallHasEnded();
    }
}
