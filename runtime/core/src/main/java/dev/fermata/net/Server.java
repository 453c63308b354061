package dev.fermata.net;

import dev.fermata.Coroutine;

/**
 * A listening socket that gives each connection to its {@link Handler}, in a task of its own. A failed handler or accept
 * goes to the exception handler of the loop that listens, and the server goes on.
 */
public final class Server implements AutoCloseable {
    private final Acceptor acceptor;

    Server(Acceptor acceptor) {
        this.acceptor = acceptor;
    }

    /** The port that it listens on. */
    public int port() {
        return acceptor.port;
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
