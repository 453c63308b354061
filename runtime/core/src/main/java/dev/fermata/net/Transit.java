package dev.fermata.net;

import java.nio.channels.SocketChannel;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** An accepted socket on its way to another loop. It is on no selector, so the sender closes it unless it was taken. */
final class Transit {
    private final Sockets sender;
    private final AtomicReference<@Nullable SocketChannel> channel;

    Transit(Sockets sender, SocketChannel channel) {
        this.sender = sender;
        this.channel = new AtomicReference<>(channel);
        sender.inTransit.add(this);
    }

    /** Takes charge of the socket, from any thread. Returns null if the sender has closed it. */
    @Nullable
    SocketChannel take() {
        return channel.getAndSet(null);
    }

    boolean isTaken() {
        return channel.get() == null;
    }

    /** Called on the sender's thread. */
    void closeUnlessTaken() {
        sender.inTransit.remove(this);
        SocketChannel left = take();
        if (left != null) {
            Endpoint.closeQuietly(left);
        }
    }
}
