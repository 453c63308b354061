package dev.fermata.net;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tries a host's addresses in turn. If none answers, it throws the first failure with the others suppressed. */
final class Connect extends Opening<Connection> {

    private @Nullable Endpoint attempt;
    private @Nullable IOException failure;
    private int tried;

    Connect(String host, int port) {
        super(host, port);
    }

    @Override
    @Nullable
    Object open(Sockets sockets, List<InetSocketAddress> addresses) throws IOException {
        while (true) {
            try {
                return advance(sockets, addresses.get(tried));
            } catch (IOException e) {
                ended();
                if (failure == null) {
                    failure = e;
                } else {
                    failure.addSuppressed(e);
                }
                if (++tried == addresses.size()) {
                    throw failure;
                }
            }
        }
    }

    private @Nullable Connection advance(Sockets sockets, InetSocketAddress address) throws IOException {
        if (attempt == null) {
            SocketChannel channel = SocketChannel.open();
            attempt = new Endpoint(sockets, channel);
            try {
                channel.connect(address);
            } catch (UnsupportedAddressTypeException e) {
                throw new IOException("This system can't reach " + address, e);
            }
        }
        if (!attempt.socket().finishConnect()) {
            suspendOn(attempt.whenReady(SelectionKey.OP_CONNECT));
            return null;
        }
        Connection connection = new Connection(attempt);
        attempt = null;
        return connection;
    }

    @Override
    protected void ended() {
        if (attempt != null) {
            attempt.close();
            attempt = null;
        }
    }
}
