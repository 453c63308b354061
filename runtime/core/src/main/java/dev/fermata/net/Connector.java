package dev.fermata.net;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;

/** Opens connections. */
final class Connector {
    private Connector() {}

    /** Tries a host's addresses in turn. If none answers, it throws the first failure with the others suppressed. */
    @Async
    static Coroutine<Connection> connect(InetSocketAddress unresolved) throws IOException {
        Sockets sockets = Sockets.current();
        IOException failure = null;
        for (InetSocketAddress address : await(Names.resolve(unresolved))) {
            try {
                return connect(sockets, address);
            } catch (IOException e) {
                if (failure == null) {
                    failure = e;
                } else {
                    failure.addSuppressed(e);
                }
            }
        }
        throw requireNonNull(failure);
    }

    @Async
    private static Coroutine<Connection> connect(Sockets sockets, InetSocketAddress address) throws IOException {
        await(sockets.pace());
        Endpoint endpoint = new Endpoint(sockets, SocketChannel.open());
        try {
            endpoint.socket().connect(address);
            while (!endpoint.socket().finishConnect()) {
                await(endpoint.whenReady(SelectionKey.OP_CONNECT));
            }
            return result(new Connection(endpoint));
        } catch (UnsupportedAddressTypeException e) {
            endpoint.close();
            throw new IOException("This system can't reach " + address, e);
        } catch (Throwable failure) {
            endpoint.close();
            throw failure;
        }
    }
}
