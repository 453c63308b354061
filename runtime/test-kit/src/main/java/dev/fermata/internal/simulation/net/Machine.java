package dev.fermata.internal.simulation.net;

import dev.fermata.Task;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One life of a host, from its start to its crash. */
public final class Machine {
    static final String TEST = "test";

    private static final int FIRST_FREE_PORT = 32_768;
    private static final int FREE_PORTS = 28_000;

    final String name;
    final InetAddress address;

    /** By port, or by Unix domain address. */
    final Map<Object, MemoryListener> listeners = new HashMap<>();

    final Map<Integer, MemoryUdpSocket> mailboxes = new HashMap<>();

    /** Oldest first. */
    final Set<MemorySocket> sockets = new LinkedHashSet<>();

    @Nullable
    Task<?> main;

    private int portsGiven;
    private boolean crashed;

    Machine(String name, InetAddress address) {
        this.name = name;
        this.address = address;
    }

    public boolean hasCrashed() {
        return crashed;
    }

    /** What a story calls one of its tasks. */
    public String label(String task) {
        return name.equals(TEST) || name.equals(task) ? task : name + "/" + task;
    }

    @Override
    public String toString() {
        return name;
    }

    void crash() {
        crashed = true;
        List.copyOf(sockets).forEach(MemorySocket::crash);
    }

    /** Refuses an address that isn't its own or is taken, and fills in a free port. */
    InetSocketAddress claim(InetSocketAddress wanted, Map<?, ?> taken) throws BindException {
        InetAddress host = wanted.getAddress();
        if (!host.isAnyLocalAddress() && !host.isLoopbackAddress() && !host.equals(address)) {
            throw new BindException("Cannot assign requested address: " + name + " is not " + wanted.getHostString());
        } else if (taken.containsKey(wanted.getPort())) {
            throw new BindException("Address already in use");
        }
        return wanted.getPort() == 0 ? new InetSocketAddress(host, freePort()) : wanted;
    }

    int freePort() throws BindException {
        for (int tried = 0; tried < FREE_PORTS; tried++) {
            int port = FIRST_FREE_PORT + portsGiven++ % FREE_PORTS;
            if (!listeners.containsKey(port) && !mailboxes.containsKey(port)) {
                return port;
            }
        }
        throw new BindException("No port is free");
    }

    /** Whether a socket that is bound here hears what is sent to the target. */
    static boolean hears(InetSocketAddress bound, InetSocketAddress target) {
        return bound.getAddress().isAnyLocalAddress() || bound.getAddress().isLoopbackAddress() == isLoopback(target);
    }

    static boolean isLoopback(InetSocketAddress target) {
        return target.getAddress().isLoopbackAddress() || target.getAddress().isAnyLocalAddress();
    }

    /** The address that the target sees as the sender's. */
    InetSocketAddress seenBy(InetSocketAddress target, int port) {
        return new InetSocketAddress(isLoopback(target) ? MemoryNetwork.LOOPBACK : address, port);
    }
}
