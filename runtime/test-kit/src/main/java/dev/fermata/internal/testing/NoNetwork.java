package dev.fermata.internal.testing;

import dev.fermata.Coroutine;
import dev.fermata.internal.net.Listener;
import dev.fermata.internal.net.Network;
import dev.fermata.internal.net.Transport;
import dev.fermata.internal.net.UdpSocket;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.List;

/** Refuses sockets to a test in virtual time, whose timeouts would strike before any peer could answer. */
final class NoNetwork implements Network {
    private static IllegalStateException refusal() {
        return new IllegalStateException("Virtual time doesn't wait for a real socket. Use " + TestLoop.USE_REAL_TIME
                + ", or a Simulation, whose network is in memory.");
    }

    @Override
    public Coroutine<List<InetSocketAddress>> lookUp(InetSocketAddress unresolved) {
        throw refusal();
    }

    @Override
    public Coroutine<Transport> connect(SocketAddress address) {
        throw refusal();
    }

    @Override
    public Listener listen(SocketAddress address) {
        throw refusal();
    }

    @Override
    public UdpSocket bind(InetSocketAddress address) {
        throw refusal();
    }

    @Override
    public Coroutine<Void> pace() {
        throw refusal();
    }
}
