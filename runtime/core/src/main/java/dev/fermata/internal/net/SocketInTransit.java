package dev.fermata.internal.net;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** An accepted socket on its way to a handler's loop. It is on no selector, so the sender closes it unless it was taken. */
final class SocketInTransit implements Listener.Arrival {
    private final Sockets sender;
    private final AtomicReference<@Nullable SocketChannel> channel;

    SocketInTransit(Sockets sender, SocketChannel channel) {
        this.sender = sender;
        this.channel = new AtomicReference<>(channel);
        sender.inTransit.add(this);
    }

    @Override
    public @Nullable Transport take() throws IOException {
        Sockets receiver = (Sockets) Network.current();
        SocketChannel taken = channel.getAndSet(null);
        return taken == null ? null : new SocketTransport(receiver, taken, requireNonNull(taken.getRemoteAddress()));
    }

    @Override
    public boolean isTaken() {
        return channel.get() == null;
    }

    @Override
    public void closeUnlessTaken() {
        sender.inTransit.remove(this);
        SocketChannel left = channel.getAndSet(null);
        if (left != null) {
            Endpoint.closeQuietly(left);
        }
    }
}
