package dev.fermata.internal.io;

import dev.fermata.Coroutine;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Where a {@link Writer}'s bytes go. */
public interface Sink extends Conduit {
    /** Takes some of the bytes. Returns false if it is full, or has yet to pass on what it took. */
    boolean send(ByteBuffer bytes) throws IOException;

    /** Waits until {@link #send}, which has just returned false, may do otherwise. Must be awaited at once. */
    Coroutine<Void> whenWritable();
}
