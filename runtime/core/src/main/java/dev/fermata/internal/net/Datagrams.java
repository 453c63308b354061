package dev.fermata.internal.net;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.result;
import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.primitive.Failures;
import dev.fermata.internal.primitive.Finished;
import dev.fermata.internal.primitive.Operation;
import dev.fermata.net.Datagram;
import dev.fermata.sync.AsyncLock;
import dev.fermata.sync.Permit;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What is behind a {@code Udp}. */
public final class Datagrams {
    /** What fits over IPv6. Over IPv4, the system refuses the last 20 bytes of that. */
    private static final int MAX_BYTES = 65_527;

    public final UdpSocket mailbox;
    private final AsyncLock receivers = new AsyncLock();

    /** Those that a combinator didn't pass on, by order of arrival. */
    private final TreeMap<Long, Datagram> givenBack = new TreeMap<>();

    /** Of the address that was asked for. The system turns IPv4's wildcard into IPv6's. */
    private final Class<?> family;

    private long arrivals;

    private Datagrams(UdpSocket mailbox, InetSocketAddress asked) {
        family = asked.getAddress().getClass();
        this.mailbox = mailbox;
    }

    @Async
    public static Coroutine<Datagrams> bind(InetSocketAddress host) throws IOException {
        Network network = Network.current();
        await(network.pace());
        InetSocketAddress address = await(Addresses.resolve(network, host)).get(0);
        return result(new Datagrams(network.bind(address), address));
    }

    public Coroutine<Datagram> receive() {
        return new Receive();
    }

    @Async
    public Coroutine<Void> send(byte[] data, InetSocketAddress host) throws IOException {
        if (data.length > MAX_BYTES) {
            throw new SocketException("A datagram can't hold " + data.length + " bytes");
        }
        mailbox.checkUsable();
        InetSocketAddress to = reachable(await(Addresses.resolve(Network.current(), host)));
        await(mailbox.pace());
        while (true) {
            mailbox.checkUsable();
            if (mailbox.send(data, to)) {
                return done();
            }
            await(mailbox.whenWritable());
        }
    }

    /** Prefers the family of its own address. */
    private InetSocketAddress reachable(List<InetSocketAddress> all) {
        return all.stream()
                .filter(address -> family.isInstance(address.getAddress()))
                .findFirst()
                .orElse(all.get(0));
    }

    private final class Receive extends Operation<Datagram> {
        private long number;

        @Async
        @Override
        @SuppressWarnings({"try", "UnusedVariable"}) // A permit is only held.
        protected Coroutine<Datagram> run() {
            try {
                mailbox.checkUsable();
                try (Permit turn = await(receivers.acquire())) {
                    await(mailbox.pace());
                    Datagram next;
                    while ((next = poll()) == null) {
                        await(mailbox.whenReadable());
                    }
                    return result(next);
                }
            } catch (IOException e) {
                return Finished.withFailure(e);
            }
        }

        private @Nullable Datagram poll() throws IOException {
            mailbox.checkUsable();
            Map.Entry<Long, Datagram> earlier = givenBack.pollFirstEntry();
            number = earlier == null ? arrivals++ : earlier.getKey();
            return earlier == null ? mailbox.receive() : earlier.getValue();
        }

        @Override
        protected Coroutine<Datagram> runCancelled() {
            return Finished.withFailure(Failures.cancellation());
        }

        @Override
        protected void discardByDefault(@Nullable Object value) {
            givenBack.put(number, (Datagram) requireNonNull(value));
            mailbox.wakeWaiters();
        }
    }
}
