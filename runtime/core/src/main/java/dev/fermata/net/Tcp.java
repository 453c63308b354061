package dev.fermata.net;

import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.LoopGroup;
import dev.fermata.internal.net.Addresses;
import java.io.IOException;
import java.net.SocketAddress;

/**
 * TCP and Unix domain sockets on the loop's own thread. A host is a name or an IP address; names are looked up on another
 * thread. A port that is out of range is an {@link IllegalArgumentException}. A loop from {@link dev.fermata.Loop#on} has no
 * selector, so there these calls throw {@link IllegalStateException}.
 */
public final class Tcp {
    private Tcp() {}

    /** Connects to each of the host's addresses in turn, until one answers. */
    public static Coroutine<Connection> connect(String host, int port) throws IOException {
        return connect(Addresses.unresolved(host, port));
    }

    /**
     * Connects to an {@link java.net.InetSocketAddress} or a {@link java.net.UnixDomainSocketAddress}. It waits while the
     * server's backlog is full.
     */
    public static Coroutine<Connection> connect(SocketAddress address) throws IOException {
        return Connection.over(Addresses.connect(Addresses.checked(address)));
    }

    /**
     * Starts a server, which accepts connections from then on, at each of the host's addresses that this machine has. Port 0
     * picks a free one.
     */
    public static Coroutine<Server> listen(String host, int port, Handler handler) throws IOException {
        return listen(Addresses.unresolved(host, port), handler);
    }

    /**
     * Starts a server at an {@link java.net.InetSocketAddress} or a {@link java.net.UnixDomainSocketAddress}. The file of
     * the latter must not exist yet, and the server deletes it when it closes.
     */
    public static Coroutine<Server> listen(SocketAddress address, Handler handler) throws IOException {
        return Server.start(Addresses.checked(address), Connection.serviceOf(handler), null);
    }

    /**
     * Starts a server whose handlers run on the loops of the group, in turn. The loop that awaits this accepts the
     * connections and gets the reports of failed handlers, and its end closes the server and cancels them. Any thread may
     * close this server, and any loop may await its {@link Server#serveForever}.
     *
     * <p>A loop of the group that has ended is passed over. Once all have, the next connection closes the server, with a
     * report, and awaiting this throws {@link java.util.concurrent.RejectedExecutionException}.
     */
    public static Coroutine<Server> listen(LoopGroup group, String host, int port, Handler handler) throws IOException {
        return Server.start(
                Addresses.unresolved(host, port), Connection.serviceOf(handler), requireNonNull(group, "group"));
    }
}
