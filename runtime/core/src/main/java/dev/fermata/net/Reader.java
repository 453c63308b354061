package dev.fermata.net;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.result;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.library.Finished;
import dev.fermata.sync.AsyncLock;
import dev.fermata.sync.Permit;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import org.jspecify.annotations.Nullable;

/** The reads of one connection. They take turns, so that only the first waits for the socket. */
@SuppressWarnings({"try", "UnusedVariable"}) // A permit is only held.
final class Reader {
    private final Endpoint endpoint;
    private final Input input;
    private final AsyncLock turns = new AsyncLock();

    Reader(Endpoint endpoint) {
        this.endpoint = endpoint;
        input = new Input(endpoint, endpoint.socket());
    }

    @Async
    Coroutine<byte[]> read(int max) throws IOException {
        try (Permit turn = await(endpoint.takeTurn(turns))) {
            await(endpoint.pace());
            if (input.size() == 0) {
                await(fill());
            }
            return result(input.take(Math.min(max, input.size())));
        }
    }

    @Async
    Coroutine<byte[]> readExactly(int count) throws IOException {
        try (Permit turn = await(endpoint.takeTurn(turns))) {
            await(endpoint.pace());
            while (input.size() < count) {
                if (input.isComplete()) {
                    throw new EOFException("The stream ended after " + input.size() + " of " + count + " bytes");
                }
                await(fill());
            }
            return result(input.take(count));
        }
    }

    @Async
    Coroutine<Integer> readInto(ByteBuffer target) throws IOException {
        try (Permit turn = await(endpoint.takeTurn(turns))) {
            await(endpoint.pace());
            int count = 0;
            while (target.hasRemaining() && (count = input.moveTo(target)) == 0) {
                await(endpoint.whenReady(SelectionKey.OP_READ));
            }
            return result(count);
        }
    }

    @Async
    Coroutine<@Nullable String> readLine(int maxBytes) throws IOException {
        try (Permit turn = await(endpoint.takeTurn(turns))) {
            await(endpoint.pace());
            while (input.textLength() <= maxBytes) {
                if (input.lineLength() < input.size() || input.isComplete()) {
                    return input.size() == 0 ? Finished.withValue(null) : result(input.takeLine());
                }
                await(fill());
            }
            throw new IOException("The line is longer than " + maxBytes + " bytes");
        }
    }

    /** Waits for more bytes, or for the end of the stream. */
    @Async
    private Coroutine<Void> fill() throws IOException {
        await(endpoint.pace());
        while (!input.fill()) {
            await(endpoint.whenReady(SelectionKey.OP_READ));
        }
        return done();
    }

    void dropInput() {
        input.skip(input.size());
    }
}
