package dev.fermata.internal.net;

import dev.fermata.internal.io.Sink;
import dev.fermata.internal.io.Source;
import java.net.SocketAddress;

/** One end of a connection. */
public interface Transport extends Source, Sink {
    SocketAddress remoteAddress();

    /** Ends the stream that the peer reads. If that fails, the next read or write says why. */
    void shutdownOutput();

    /** Ends the waits that are under way, as a close would. */
    void wakeWaiters();
}
