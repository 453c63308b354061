package dev.fermata.net;

import static java.util.Objects.requireNonNull;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import java.io.IOException;
import java.net.InetSocketAddress;

/**
 * TCP on the loop's own thread. A host is a name or an IP address; names are looked up on another thread. A loop from
 * {@link dev.fermata.Loop#on} has no selector, so there these calls throw {@link IllegalStateException}.
 */
public final class Tcp {
    private Tcp() {}

    /**
     * Connects to each of the host's addresses in turn, until one answers.
     *
     * @throws IllegalArgumentException if the port is out of range
     */
    public static Coroutine<Connection> connect(String host, int port) throws IOException {
        return Asyncio.from(Connector.connect(unresolved(host, port)), Connection::close);
    }

    /**
     * Starts a server, which accepts connections from then on. Port 0 picks a free one.
     *
     * @throws IllegalArgumentException if the port is out of range
     */
    public static Coroutine<Server> listen(String host, int port, Handler handler) throws IOException {
        requireNonNull(handler, "handler");
        return Asyncio.from(Acceptor.listen(unresolved(host, port), handler), Server::close);
    }

    private static InetSocketAddress unresolved(String host, int port) {
        return InetSocketAddress.createUnresolved(requireNonNull(host, "host"), port);
    }
}
