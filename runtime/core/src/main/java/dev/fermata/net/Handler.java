package dev.fermata.net;

import dev.fermata.Coroutine;

/** What a {@link Server} does with each connection. */
@FunctionalInterface
public interface Handler {
    /** Serves one connection, in a task of its own. The connection is closed when that ends. */
    Coroutine<Void> handle(Connection connection) throws Exception;
}
