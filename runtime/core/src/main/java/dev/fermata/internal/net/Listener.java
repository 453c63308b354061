package dev.fermata.internal.net;

import dev.fermata.Coroutine;
import dev.fermata.internal.io.IoResource;
import java.io.IOException;
import java.net.SocketAddress;
import org.jspecify.annotations.Nullable;

/** A listening socket. Its address is free again when {@link #close} returns. */
public interface Listener extends IoResource {
    /** A connection that no loop has taken yet. */
    interface Arrival {
        /** Puts it on the running loop, which may be another than the listener's. Returns null if it has been closed. */
        @Nullable
        Transport take() throws IOException;

        boolean isTaken();

        /** Called on the listener's thread. */
        void closeUnlessTaken();
    }

    SocketAddress address();

    /** Returns null if nobody is waiting. */
    @Nullable
    Arrival accept() throws IOException;

    /** Waits until {@link #accept}, which has just returned null, may do otherwise. Must be awaited at once. */
    Coroutine<Void> whenReadable();
}
