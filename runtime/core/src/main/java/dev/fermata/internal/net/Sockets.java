package dev.fermata.internal.net;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.bridge.ThreadCall;
import dev.fermata.internal.engine.Nanos;
import dev.fermata.internal.engine.Scheduler;
import dev.fermata.internal.io.IoResource;
import dev.fermata.internal.loop.ThreadPool;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The system's network: a loop's selector, and the one native buffer that all its reads and writes pass through. */
final class Sockets implements Network {
    /** How long a busy loop goes without looking at its sockets. */
    private static final long POLL_NANOS = 100_000;

    /** The forms that {@link InetAddress} parses without a look-up. */
    private static final Pattern LITERAL =
            Pattern.compile("((25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)(\\.(?!$)|$)){4}|\\[?\\p{XDigit}*:.*:.*");

    final Scheduler scheduler;
    final Selector selector;
    final ByteBuffer transfer = ByteBuffer.allocateDirect(IoResource.CHUNK_BYTES);

    /** What this loop has accepted. A loop that gives up on its tasks still closes those that nobody took. */
    final Set<SocketInTransit> inTransit = new HashSet<>();

    private long lastPoll = System.nanoTime();

    private Sockets(Scheduler scheduler) throws IOException {
        this.scheduler = scheduler;
        // JDK 17 needs a free descriptor to close its first socket, and could never close another if it had none then.
        SocketChannel.open().close();
        selector = Selector.open();
    }

    static Sockets open(Scheduler scheduler) throws IOException {
        if (scheduler.isHosted()) {
            throw new IllegalStateException(
                    "Fermata's sockets need a loop that owns its thread, and this one is hosted by"
                            + " Loop.on(...). Use the host's own networking and await its futures, or a loop from Loop.create().");
        }
        Sockets sockets = new Sockets(scheduler);
        scheduler.setPoller(sockets);
        scheduler.inbox().wakeThrough(sockets);
        return sockets;
    }

    @Async
    @Override
    public Coroutine<List<InetSocketAddress>> lookUp(InetSocketAddress unresolved) throws IOException {
        String host = unresolved.getHostString();
        InetAddress[] found = LITERAL.matcher(host).matches()
                ? InetAddress.getAllByName(host)
                : await(ThreadCall.abandonable(ThreadPool.SYSTEM, () -> InetAddress.getAllByName(host)));
        return result(Stream.of(found)
                .distinct()
                .map(address -> new InetSocketAddress(address, unresolved.getPort()))
                .toList());
    }

    @Override
    public Coroutine<Transport> connect(SocketAddress address) throws IOException {
        return SocketTransport.connect(this, address);
    }

    @Override
    public Listener listen(SocketAddress address) throws IOException {
        return SocketListener.open(this, address);
    }

    @Override
    public UdpSocket bind(InetSocketAddress address) throws IOException {
        return SystemUdpSocket.open(this, address);
    }

    @Override
    public Coroutine<Void> pace() {
        return IoResource.paceOn(scheduler);
    }

    @Override
    public void idle(long nanos) {
        try {
            if (nanos <= 0) {
                selector.selectNow(Sockets::dispatch);
            } else {
                selector.select(
                        Sockets::dispatch, nanos == Nanos.FOREVER ? 0 : TimeUnit.NANOSECONDS.toMillis(nanos - 1) + 1);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        lastPoll = System.nanoTime();
    }

    private static void dispatch(SelectionKey key) {
        ((Endpoint) key.attachment()).ready(key.readyOps());
    }

    @Override
    public void pollIfDue() {
        if (System.nanoTime() - lastPoll >= POLL_NANOS) {
            idle(0);
        }
    }

    @Override
    public void wake() {
        selector.wakeup();
    }

    @Override
    public boolean isAwaited() {
        return selector.keys().stream().anyMatch(key -> ((Endpoint) key.attachment()).isAwaited());
    }

    /** Closes the sockets that the program left open, too. */
    @Override
    public void close() {
        for (SelectionKey key : List.copyOf(selector.keys())) {
            ((Endpoint) key.attachment()).release();
        }
        List.copyOf(inTransit).forEach(SocketInTransit::closeUnlessTaken);
        Endpoint.closeQuietly(selector);
    }
}
