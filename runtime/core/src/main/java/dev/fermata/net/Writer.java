package dev.fermata.net;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.sync.AsyncLock;
import dev.fermata.sync.Permit;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;

/** The writes of one connection. They take turns, so that their bytes don't mix. */
final class Writer {
    private final Endpoint endpoint;
    private final AsyncLock turns = new AsyncLock();

    Writer(Endpoint endpoint) {
        this.endpoint = endpoint;
    }

    @Async
    @SuppressWarnings({"try", "UnusedVariable"}) // A permit is only held.
    Coroutine<Void> write(ByteBuffer source) throws IOException {
        try (Permit turn = await(endpoint.takeTurn(turns))) {
            do {
                await(endpoint.pace());
                if (source.hasRemaining() && !sendChunk(source)) {
                    await(endpoint.whenReady(SelectionKey.OP_WRITE));
                }
            } while (source.hasRemaining());
            return done();
        }
    }

    /** Returns false if the socket is full. The JDK would copy all that is left of a heap buffer for every call. */
    private boolean sendChunk(ByteBuffer source) throws IOException {
        if (source.isDirect()) {
            endpoint.socket().write(source);
            return !source.hasRemaining();
        }
        ByteBuffer transfer = endpoint.sockets.transfer.clear();
        int count = Math.min(transfer.capacity(), source.remaining());
        int sent = endpoint.socket()
                .write(transfer.put(0, source, source.position(), count).limit(count));
        source.position(source.position() + sent);
        return sent == count;
    }
}
