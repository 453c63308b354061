package dev.fermata.internal.io;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Unchecked;
import dev.fermata.internal.primitive.Failures;
import dev.fermata.io.AsyncOutput;
import dev.fermata.sync.AsyncLock;
import dev.fermata.sync.Permit;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The writes to one sink. They take turns, so that their bytes don't mix. */
public final class Writer implements AsyncOutput {
    private final Sink sink;
    private final AsyncLock turns = new AsyncLock();

    /** Whether the sink has taken only a part of some write. */
    private boolean torn;

    public Writer(Sink sink) {
        this.sink = sink;
    }

    @Override
    public Coroutine<Void> write(ByteBuffer source) throws IOException {
        return writeAll(requireNonNull(source, "source"));
    }

    @Async
    @SuppressWarnings({"try", "UnusedVariable"}) // A permit is only held.
    private Coroutine<Void> writeAll(ByteBuffer source) throws IOException {
        sink.checkUsable();
        try (Permit turn = await(turns.acquire())) {
            sink.checkUsable();
            if (torn) {
                throw new IOException("An earlier write stopped halfway, so these bytes would land in the middle of it."
                        + " Close this stream, or shield writes that must outlast a cancel.");
            }
            int size = source.remaining();
            try {
                do {
                    await(sink.pace());
                    while (!send(source)) {
                        await(sink.whenWritable());
                    }
                } while (source.hasRemaining());
            } finally {
                torn = source.hasRemaining() && source.remaining() < size;
            }
            return done();
        }
    }

    private boolean send(ByteBuffer source) throws IOException {
        sink.checkUsable();
        return sink.send(source);
    }

    @Async
    @Override
    public Coroutine<Void> closeAsync(@Nullable Throwable failure) {
        try {
            return sink.closeAndWait();
        } catch (Exception closeFailure) {
            if (failure == null) {
                throw Unchecked.rethrow(closeFailure);
            }
            // As in plain Java, and so that a cancel stays one.
            Failures.keeping(failure, closeFailure);
            return done();
        }
    }

    @Override
    public void close() {
        sink.close();
    }
}
