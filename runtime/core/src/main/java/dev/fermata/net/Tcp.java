package dev.fermata.net;

import static java.util.Objects.requireNonNull;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.LoopGroup;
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
        return Asyncio.from(Acceptor.listen(unresolved(host, port), handler, null), Server::close);
    }

    /**
     * Starts a server whose handlers run on the loops of the group, in turn. The loop that awaits this accepts the
     * connections and gets the reports of failed handlers, and its end closes the server and cancels them. Any thread may
     * close this server, and any loop may await its {@link Server#serveForever}.
     *
     * <p>A loop of the group that has ended is passed over. Once all have, the next connection closes the server, with a
     * report, and awaiting this throws {@link java.util.concurrent.RejectedExecutionException}.
     *
     * @throws IllegalArgumentException if the port is out of range
     */
    public static Coroutine<Server> listen(LoopGroup group, String host, int port, Handler handler) throws IOException {
        requireNonNull(group, "group");
        requireNonNull(handler, "handler");
        return Asyncio.from(Acceptor.listen(unresolved(host, port), handler, group), Server::close);
    }

    private static InetSocketAddress unresolved(String host, int port) {
        return InetSocketAddress.createUnresolved(requireNonNull(host, "host"), port);
    }
}
