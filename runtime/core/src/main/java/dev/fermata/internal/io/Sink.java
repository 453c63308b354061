package dev.fermata.internal.io;

import static dev.fermata.Asyncio.done;

import dev.fermata.Coroutine;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Where a {@link Writer}'s bytes go. */
public interface Sink extends IoResource {
    /** Takes some of the bytes. Returns false if it is full, or has yet to pass on what it took. */
    boolean send(ByteBuffer bytes) throws IOException;

    /** Waits until {@link #send}, which has just returned false, may do otherwise. Must be awaited at once. */
    Coroutine<Void> whenWritable();

    /** Closes it, and waits for as much of that as doesn't depend on a peer. Must be awaited at once. */
    default Coroutine<Void> closeAndWait() {
        close();
        return done();
    }
}
