package dev.fermata.internal.net;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A listening socket of the system's. */
final class SocketListener extends Endpoint implements Listener {
    /** The system lowers this to its own limit. */
    private static final int BACKLOG = 65_535;

    private final ServerSocketChannel channel;

    /** Null until it is bound, so that a failure to bind deletes nobody else's file. */
    private @Nullable SocketAddress address;

    /** Of its file, which a successor may have replaced by the time that it closes. */
    private @Nullable Object fileKey;

    private SocketListener(Sockets sockets, ServerSocketChannel channel) throws IOException {
        super(sockets, channel);
        this.channel = channel;
    }

    static Listener open(Sockets sockets, SocketAddress wanted) throws IOException {
        SocketListener listener = new SocketListener(
                sockets,
                wanted instanceof InetSocketAddress
                        ? ServerSocketChannel.open()
                        : ServerSocketChannel.open(StandardProtocolFamily.UNIX));
        try {
            listener.address = listener.channel.bind(wanted, BACKLOG).getLocalAddress();
            if (wanted instanceof UnixDomainSocketAddress unix) {
                listener.fileKey = keyOf(unix);
            }
            return listener;
        } catch (UnsupportedAddressTypeException e) {
            listener.close();
            throw new IOException("This system can't listen on " + wanted, e);
        } catch (IOException | RuntimeException e) {
            listener.close();
            throw e;
        }
    }

    private static @Nullable Object keyOf(UnixDomainSocketAddress unix) throws IOException {
        return Files.readAttributes(unix.getPath(), BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS)
                .fileKey();
    }

    @Override
    public SocketAddress address() {
        return requireNonNull(address);
    }

    @Override
    public @Nullable Arrival accept() throws IOException {
        SocketChannel accepted = channel.accept();
        return accepted == null ? null : new SocketInTransit(sockets, accepted);
    }

    @Override
    public void close() {
        super.close();
        freeAddress();
    }

    @Override
    void release() {
        if (channel.isOpen() && address instanceof UnixDomainSocketAddress unix) {
            closeQuietly(() -> {
                if (Objects.equals(fileKey, keyOf(unix))) {
                    Files.delete(unix.getPath());
                }
            });
        }
        super.release();
    }
}
