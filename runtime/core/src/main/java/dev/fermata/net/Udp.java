package dev.fermata.net;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static java.util.Objects.requireNonNull;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.net.Addresses;
import dev.fermata.internal.net.Datagrams;
import java.io.IOException;
import java.net.InetSocketAddress;

/** A UDP socket. It belongs to the loop that bound it, and is closed when that ends. Hosts and ports are as for {@link Tcp}. */
public final class Udp implements AutoCloseable {
    private final Datagrams datagrams;

    private Udp(Datagrams datagrams) {
        this.datagrams = datagrams;
    }

    /** Binds a socket to the host's first address. Port 0 picks a free one. */
    public static Coroutine<Udp> bind(String host, int port) throws IOException {
        return Asyncio.from(open(Addresses.unresolved(host, port)), Udp::close);
    }

    @Async
    private static Coroutine<Udp> open(InetSocketAddress address) throws IOException {
        return result(new Udp(await(Datagrams.bind(address))));
    }

    /** The port that it is bound to. */
    public int port() {
        return datagrams.mailbox.address().getPort();
    }

    /** Waits for the next datagram, and returns it whole. If that is cancelled, the datagram goes to the next call. */
    public Coroutine<Datagram> receive() throws IOException {
        return datagrams.receive();
    }

    /**
     * Sends the bytes as one datagram, and ends when the system has taken it. More than fits, which is 65,507 bytes over
     * IPv4, is an {@link IOException}.
     */
    public Coroutine<Void> send(byte[] data, InetSocketAddress to) throws IOException {
        return datagrams.send(requireNonNull(data, "data"), requireNonNull(to, "to"));
    }

    /** As {@link #send(byte[], InetSocketAddress)}. A name is looked up each time. */
    public Coroutine<Void> send(byte[] data, String host, int port) throws IOException {
        return send(data, Addresses.unresolved(host, port));
    }

    /** Closes it and frees the port. Its calls, also those that are waiting, then throw {@link IOException}. */
    @Override
    public void close() {
        datagrams.mailbox.close();
    }

    @Override
    public String toString() {
        return "Udp on " + datagrams.mailbox.address();
    }
}
