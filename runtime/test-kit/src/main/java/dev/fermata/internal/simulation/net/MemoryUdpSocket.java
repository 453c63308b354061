package dev.fermata.internal.simulation.net;

import static java.util.Objects.requireNonNull;

import dev.fermata.internal.net.UdpSocket;
import dev.fermata.net.Datagram;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** A UDP socket in memory. */
final class MemoryUdpSocket extends MemorySocket implements UdpSocket {
    private static final int MAX_BYTES = 65_507;

    /** Like a real one, it drops what comes while it is full. */
    private static final int MAX_WAITING = 1_024;

    private final InetSocketAddress address;
    private final Queue<Datagram> waiting = new ArrayDeque<>();

    MemoryUdpSocket(MemoryNetwork network, Machine machine, InetSocketAddress address) {
        super(network, machine);
        this.address = address;
        machine.mailboxes.put(address.getPort(), this);
    }

    @Override
    public InetSocketAddress address() {
        return address;
    }

    @Override
    public @Nullable Datagram receive() {
        return waiting.poll();
    }

    @Override
    public boolean send(byte[] data, InetSocketAddress to) throws SocketException {
        if (data.length > MAX_BYTES) {
            throw new SocketException("Message too long");
        }
        Machine other = network.find(machine, to);
        if (other != null) {
            byte[] copy = data.clone();
            network.links.carryDatagram(machine.name, other.name, () -> deliver(copy.clone(), to));
        }
        return true;
    }

    private void deliver(byte[] data, InetSocketAddress to) {
        MemoryUdpSocket receiver =
                requireNonNull(network.find(machine, to)).mailboxes.get(to.getPort());
        if (receiver != null && Machine.hears(receiver.address, to) && receiver.waiting.size() < MAX_WAITING) {
            receiver.waiting.add(new Datagram(data, machine.seenBy(to, address.getPort())));
            network.links.story.message(machine.name, receiver.machine.name, () -> Excerpts.of(data));
            receiver.readers.wakeAll();
        }
    }

    @Override
    String awaitedInput() {
        return "a datagram";
    }

    @Override
    void release(boolean crashed) {
        machine.mailboxes.remove(address.getPort());
    }
}
