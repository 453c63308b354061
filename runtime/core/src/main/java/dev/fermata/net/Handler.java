package dev.fermata.net;

import dev.fermata.Coroutine;

/** What a {@link Server} does with each connection. */
@FunctionalInterface
public interface Handler {
    /**
     * Serves one connection, in a task of its own. The connection is closed when that ends. If it fails, and has written or uses TLS,
     * the connection is reset, so that the peer can't take half a reply for a whole one. A cancel resets it too, unless the
     * handler was waiting for input or writes in its cleanup.
     */
    Coroutine<Void> handle(Connection connection) throws Exception;
}
