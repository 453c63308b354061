package dev.fermata.internal.net;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleepMs;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.nio.file.Files;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A TCP or Unix domain connection of the system's. */
final class SocketTransport extends Endpoint implements Transport {
    private static final int LONGEST_PAUSE_MILLIS = 50;

    private final SocketChannel channel;
    private final SocketAddress remoteAddress;

    /** Takes charge of the channel, even if this throws. */
    SocketTransport(Sockets sockets, SocketChannel channel, SocketAddress remoteAddress) throws IOException {
        super(sockets, channel);
        this.channel = channel;
        this.remoteAddress = remoteAddress;
        try {
            if (remoteAddress instanceof InetSocketAddress) {
                channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
            }
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    /** A Unix socket whose backlog is full refuses a connect that can't block, and no selector tells when it has room. */
    @Async
    static Coroutine<Transport> connect(Sockets sockets, SocketAddress address) throws IOException {
        for (int pause = 1; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MILLIS)) {
            try {
                return connectOnce(sockets, address);
            } catch (SocketException e) {
                if (!(address instanceof UnixDomainSocketAddress unix && isBacklogFull(unix, e))) {
                    throw e;
                }
            }
            await(sleepMs(pause));
        }
    }

    /** The JDK gives only the system's text for EAGAIN. Where that is translated, it is the likely failure of a file that exists. */
    private static boolean isBacklogFull(UnixDomainSocketAddress address, SocketException failure) {
        return String.valueOf(failure.getMessage()).matches(".*(temporarily unavailable|Try again).*")
                || (!Locale.getDefault().getLanguage().equals("en")
                        && failure.getClass() == SocketException.class
                        && Files.exists(address.getPath()));
    }

    @Async
    private static Coroutine<Transport> connectOnce(Sockets sockets, SocketAddress address) throws IOException {
        SocketChannel channel = address instanceof InetSocketAddress
                ? SocketChannel.open()
                : SocketChannel.open(StandardProtocolFamily.UNIX);
        SocketTransport transport = new SocketTransport(sockets, channel, address);
        try {
            channel.connect(address);
            while (!channel.finishConnect()) {
                await(transport.whenReady(SelectionKey.OP_CONNECT));
            }
            return result(transport);
        } catch (UnsupportedAddressTypeException e) {
            transport.close();
            throw new IOException("This system can't reach " + address, e);
        } catch (Throwable failure) {
            transport.close();
            throw failure;
        }
    }

    @Override
    public @Nullable ByteBuffer receive(int wanted) throws IOException {
        if (!mayHaveInput) {
            return NOTHING;
        }
        ByteBuffer transfer = sockets.transfer.clear().limit(Math.min(CHUNK_BYTES, wanted));
        int count = channel.read(transfer);
        mayHaveInput = count < 0 || !transfer.hasRemaining();
        return count < 0 ? null : transfer.flip();
    }

    /** The JDK would copy all that is left of a heap buffer for every call. */
    @Override
    public boolean send(ByteBuffer bytes) throws IOException {
        if (!bytes.hasRemaining()) {
            return true;
        }
        if (bytes.isDirect()) {
            channel.write(bytes);
            return !bytes.hasRemaining();
        }
        int count = Math.min(CHUNK_BYTES, bytes.remaining());
        int sent = channel.write(
                sockets.transfer.clear().put(0, bytes, bytes.position(), count).limit(count));
        bytes.position(bytes.position() + sent);
        return sent == count;
    }

    @Override
    public SocketAddress remoteAddress() {
        return remoteAddress;
    }

    @Override
    public void shutdownOutput() {
        sockets.scheduler.checkThread();
        closeQuietly(channel::shutdownOutput);
    }

    @Override
    public void abort() {
        closeQuietly(() -> channel.setOption(StandardSocketOptions.SO_LINGER, 0));
        close();
    }
}
