package dev.fermata.internal.net;

import static java.util.Objects.requireNonNull;

import dev.fermata.net.Datagram;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import org.jspecify.annotations.Nullable;

/** A UDP socket of the system's. The loop's buffer has room for the largest datagram. */
final class SystemUdpSocket extends Endpoint implements UdpSocket {
    private final DatagramChannel channel;
    private @Nullable InetSocketAddress address;

    private SystemUdpSocket(Sockets sockets, DatagramChannel channel) throws IOException {
        super(sockets, channel);
        this.channel = channel;
    }

    static UdpSocket open(Sockets sockets, InetSocketAddress wanted) throws IOException {
        SystemUdpSocket mailbox = new SystemUdpSocket(sockets, DatagramChannel.open());
        try {
            mailbox.address = (InetSocketAddress) mailbox.channel.bind(wanted).getLocalAddress();
            return mailbox;
        } catch (UnsupportedAddressTypeException e) {
            mailbox.close();
            throw new IOException("This system can't bind " + wanted, e);
        } catch (IOException | RuntimeException e) {
            mailbox.close();
            throw e;
        }
    }

    @Override
    public InetSocketAddress address() {
        return requireNonNull(address);
    }

    @Override
    public @Nullable Datagram receive() throws IOException {
        ByteBuffer transfer = sockets.transfer.clear();
        if (!(channel.receive(transfer) instanceof InetSocketAddress sender)) {
            return null;
        }
        byte[] data = new byte[transfer.position()];
        transfer.get(0, data);
        return new Datagram(data, sender);
    }

    @Override
    public boolean send(byte[] data, InetSocketAddress to) throws IOException {
        try {
            return channel.send(sockets.transfer.clear().put(data).flip(), to) == data.length;
        } catch (UnsupportedAddressTypeException e) {
            throw new IOException("This system can't reach " + to, e);
        }
    }

    @Override
    public void close() {
        super.close();
        freeAddress();
    }
}
