package dev.fermata.internal.net;

import static dev.fermata.Asyncio.done;

import dev.fermata.Coroutine;
import dev.fermata.internal.io.Sink;
import dev.fermata.internal.io.Source;
import java.net.SocketAddress;

/** One end of a connection. */
public interface Transport extends Source, Sink {
    SocketAddress remoteAddress();

    /** Ends the stream that the peer reads. If that fails, the next read or write says why. */
    void shutdownOutput();

    /**
     * Comes before TLS makes records of at most so many bytes of data, and returns how many they should hold. It lets a
     * simulation split data without looking at ciphertext.
     */
    default int nextRecords(int dataBytes) {
        return dataBytes;
    }

    /** Whether the end of its output is a message of its own, as TLS's {@code close_notify} is. */
    default boolean announcesItsEnd() {
        return false;
    }

    /** Waits until the system has all that {@link #send} took. */
    default Coroutine<Void> whenFlushed() {
        return done();
    }

    /** Closes it so that the peer's read fails, and drops what has yet to be sent. */
    void abort();
}
