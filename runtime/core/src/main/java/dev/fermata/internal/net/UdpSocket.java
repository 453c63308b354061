package dev.fermata.internal.net;

import dev.fermata.Coroutine;
import dev.fermata.internal.io.IoResource;
import dev.fermata.net.Datagram;
import java.io.IOException;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** A UDP socket. Its address is free again when {@link #close} returns, and its waits must be awaited at once. */
public interface UdpSocket extends IoResource {
    InetSocketAddress address();

    /** Returns null if none has come. */
    @Nullable
    Datagram receive() throws IOException;

    /** Returns false if there is no room for it yet. */
    boolean send(byte[] data, InetSocketAddress to) throws IOException;

    Coroutine<Void> whenReadable();

    Coroutine<Void> whenWritable();

    /** Ends the waits that are under way, as a close would. */
    void wakeWaiters();
}
