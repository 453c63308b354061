package dev.fermata.internal.simulation.net;

import dev.fermata.internal.net.Listener;
import dev.fermata.internal.net.Transport;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** A listening socket in memory. */
final class MemoryListener extends MemorySocket implements Listener {
    final Queue<MemoryTransport> backlog = new ArrayDeque<>();
    private final SocketAddress address;

    private MemoryListener(MemoryNetwork network, Machine machine, SocketAddress address) {
        super(network, machine);
        this.address = address;
        machine.listeners.put(keyOf(address), this);
    }

    static Listener open(MemoryNetwork network, Machine machine, SocketAddress wanted) throws BindException {
        if (wanted instanceof InetSocketAddress inet) {
            return new MemoryListener(network, machine, machine.claim(inet, machine.listeners));
        } else if (machine.listeners.containsKey(wanted)) {
            throw new BindException("Address already in use");
        }
        return new MemoryListener(network, machine, wanted);
    }

    /** The one that a connect to this address of the machine reaches, if any. */
    static @Nullable MemoryListener at(Machine machine, SocketAddress target) {
        MemoryListener listener = machine.listeners.get(keyOf(target));
        return listener != null
                        && target instanceof InetSocketAddress inet
                        && !Machine.hears((InetSocketAddress) listener.address, inet)
                ? null
                : listener;
    }

    private static Object keyOf(SocketAddress address) {
        return address instanceof InetSocketAddress inet ? inet.getPort() : address;
    }

    @Override
    public SocketAddress address() {
        return address;
    }

    @Override
    public @Nullable Arrival accept() {
        MemoryTransport accepted = backlog.poll();
        return accepted == null ? null : new Accepted(accepted);
    }

    @Override
    String awaitedInput() {
        return "a connection";
    }

    @Override
    void release(boolean crashed) {
        machine.listeners.remove(keyOf(address));
        backlog.forEach(MemorySocket::crash);
    }

    private static final class Accepted implements Arrival {
        private final MemoryTransport transport;
        private boolean taken;

        Accepted(MemoryTransport transport) {
            this.transport = transport;
        }

        @Override
        public Transport take() {
            transport.network.scheduler.checkThread();
            taken = true;
            return transport;
        }

        @Override
        public boolean isTaken() {
            return taken;
        }

        @Override
        public void closeUnlessTaken() {
            if (!taken) {
                transport.close();
            }
        }
    }
}
