package dev.fermata.net;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.LoopGroup;
import dev.fermata.annotations.Async;
import dev.fermata.internal.net.Acceptor;
import dev.fermata.internal.net.Service;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A listening socket that gives each connection to its {@link Handler}, in a task of its own. A failed handler or accept
 * goes to the exception handler of the loop that listens, and the server goes on.
 */
public final class Server implements AutoCloseable {
    private final Acceptor acceptor;

    private Server(Acceptor acceptor) {
        this.acceptor = acceptor;
    }

    /** One that never reaches the user's code is closed. */
    static Coroutine<Server> start(SocketAddress address, Service service, @Nullable LoopGroup group)
            throws IOException {
        return Asyncio.from(open(Acceptor.listen(address, service, group)), Server::close);
    }

    @Async
    private static Coroutine<Server> open(Coroutine<Acceptor> listening) {
        return result(new Server(await(listening)));
    }

    /**
     * The port that it listens on.
     *
     * @throws IllegalStateException on a Unix domain socket
     */
    public int port() {
        if (addresses().get(0) instanceof InetSocketAddress address) {
            return address.getPort();
        }
        throw new IllegalStateException("A Unix domain socket has no port. Use addresses() to get its path.");
    }

    /** All that it listens on, which is at least one. */
    public List<SocketAddress> addresses() {
        return acceptor.addresses;
    }

    /**
     * Stops accepting and frees the port. The handlers go on. If another thread closes a group's server, the port is free
     * after the next turn of the loop that listens.
     */
    @Override
    public void close() {
        acceptor.close();
    }

    /**
     * Waits until the server is closed and its handlers have ended. Cancelling this closes it, and cancels and awaits
     * the handlers.
     */
    public Coroutine<Void> serveForever() {
        return acceptor.serveForever();
    }
}
