package dev.fermata.internal.io;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.io.AsyncOutput;
import dev.fermata.sync.AsyncLock;
import dev.fermata.sync.Permit;
import java.io.IOException;
import java.nio.ByteBuffer;

/** The writes to one sink. They take turns, so that their bytes don't mix. */
public final class Writer implements AsyncOutput {
    private final Sink sink;
    private final AsyncLock turns = new AsyncLock();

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
            do {
                await(sink.pace());
                while (!send(source)) {
                    await(sink.whenWritable());
                }
            } while (source.hasRemaining());
            return done();
        }
    }

    private boolean send(ByteBuffer source) throws IOException {
        sink.checkUsable();
        return sink.send(source);
    }

    @Override
    public void close() {
        sink.close();
    }
}
