package dev.fermata.internal.net;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Connects to one of a host's addresses, or listens on all of them. */
public final class Addresses {
    /** A port that was free at one address may be taken at the next. */
    private static final int FREE_PORT_ATTEMPTS = 10;

    private Addresses() {}

    public static InetSocketAddress unresolved(String host, int port) {
        return InetSocketAddress.createUnresolved(requireNonNull(host, "host"), port);
    }

    public static SocketAddress checked(SocketAddress address) {
        if (requireNonNull(address, "address") instanceof InetSocketAddress
                || address instanceof UnixDomainSocketAddress) {
            return address;
        }
        throw new IllegalArgumentException("Pass an InetSocketAddress or a UnixDomainSocketAddress, not a "
                + address.getClass().getName());
    }

    static Coroutine<List<InetSocketAddress>> resolve(Network network, InetSocketAddress address) throws IOException {
        return address.isUnresolved() ? network.lookUp(address) : result(List.of(address));
    }

    /** Tries the addresses in turn. If none answers, it throws the first failure with the others suppressed. */
    @Async
    public static Coroutine<Transport> connect(SocketAddress host) throws IOException {
        Network network = Network.current();
        List<? extends SocketAddress> all =
                host instanceof InetSocketAddress inet ? await(resolve(network, inet)) : List.of(host);
        IOException failure = null;
        for (SocketAddress address : all) {
            try {
                await(network.pace());
                return network.connect(address);
            } catch (IOException e) {
                failure = combine(failure, e);
            }
        }
        throw requireNonNull(failure);
    }

    /** Returns at least one listener. All have the same port. */
    @Async
    static Coroutine<List<Listener>> listen(SocketAddress host) throws IOException {
        Network network = Network.current();
        await(network.pace());
        if (!(host instanceof InetSocketAddress inet)) {
            return result(List.of(network.listen(host)));
        }
        List<InetSocketAddress> all = await(resolve(network, inet));
        for (int attempt = 1; ; attempt++) {
            try {
                return result(listenOnAll(network, all));
            } catch (IOException e) {
                if (inet.getPort() != 0 || attempt == FREE_PORT_ATTEMPTS) {
                    throw e;
                }
            }
        }
    }

    /** Passes over the addresses that aren't this machine's, such as ::1 where IPv6 is off. */
    private static List<Listener> listenOnAll(Network network, List<InetSocketAddress> all) throws IOException {
        List<Listener> listeners = new ArrayList<>();
        IOException failure = null;
        int port = all.get(0).getPort();
        for (InetSocketAddress address : all) {
            try {
                Listener listener = network.listen(new InetSocketAddress(address.getAddress(), port));
                listeners.add(listener);
                port = ((InetSocketAddress) listener.address()).getPort();
            } catch (IOException e) {
                if (isLocal(network, address)) {
                    listeners.forEach(Listener::close);
                    throw e;
                }
                failure = combine(failure, e);
            }
        }
        if (listeners.isEmpty()) {
            throw requireNonNull(failure);
        }
        return listeners;
    }

    private static boolean isLocal(Network network, InetSocketAddress address) {
        try {
            network.listen(new InetSocketAddress(address.getAddress(), 0)).close();
            return true;
        } catch (IOException notEvenOnAFreePort) {
            return false;
        }
    }

    private static IOException combine(@Nullable IOException first, IOException later) {
        if (first == null) {
            return later;
        }
        first.addSuppressed(later);
        return first;
    }
}
