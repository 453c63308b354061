package dev.fermata.internal.simulation.net;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.internal.primitive.Park.park;
import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Waiter;
import dev.fermata.internal.net.Transport;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** One end of a connection in memory. */
final class MemoryTransport extends MemorySocket implements Transport {
    /** What fits one TLS record. */
    private static final int SEGMENT_BYTES = 16_000;

    private final SocketAddress remoteAddress;
    private final String peerName;
    private final Pipe in;

    /** Null until the other host has accepted. */
    private @Nullable MemoryTransport peer;

    private boolean answered;
    private boolean outputEnded;
    private boolean resetSent;

    /** Whether it carries TLS, how much data the next records hold, and in which step it last sent records without any. */
    private boolean carriesRecords;

    private int nextWeight;
    private long flightStep = -1;

    private MemoryTransport(MemoryNetwork network, Machine machine, String peerName, SocketAddress remoteAddress) {
        super(network, machine);
        this.peerName = peerName;
        this.remoteAddress = remoteAddress;
        in = new Pipe(network.links, peerName, machine.name, this::somethingArrived);
    }

    @Async
    static Coroutine<Transport> connect(MemoryNetwork network, Machine machine, SocketAddress target)
            throws IOException {
        Machine other = network.find(machine, target);
        if (other == null) {
            throw new ConnectException("No host of the simulation has the address " + target);
        }
        SocketAddress own = target instanceof InetSocketAddress inet
                ? machine.seenBy(inet, machine.freePort())
                : UnixDomainSocketAddress.of("");
        MemoryTransport client = new MemoryTransport(network, machine, other.name, target);
        network.links.carry(machine.name, other.name, () -> client.knock(own));
        try {
            while (!client.answered) {
                await(park(client.writers.add(Waiter.of("a connection to " + other.name))));
                client.checkUsable();
            }
            if (client.peer == null) {
                throw new ConnectException("Connection refused");
            }
            return result(client);
        } catch (Throwable failure) {
            client.close();
            throw failure;
        }
    }

    /** The request has reached the other host, which may have started anew since it was sent. */
    private void knock(SocketAddress own) {
        MemoryListener listener =
                MemoryListener.at(requireNonNull(network.find(machine, remoteAddress)), remoteAddress);
        if (listener != null && !closed) {
            peer = new MemoryTransport(network, listener.machine, machine.name, own);
            peer.peer = this;
            listener.backlog.add(peer);
            listener.readers.wakeAll();
        }
        network.links.carry(peerName, machine.name, () -> {
            answered = true;
            writers.wakeAll();
        });
    }

    private Pipe out() {
        return requireNonNull(peer).in;
    }

    private void somethingArrived() {
        if (closed) {
            resetIfUnread();
        } else if (in.reset) {
            wakeWaiters();
        } else {
            readers.wakeAll();
        }
    }

    @Override
    public @Nullable ByteBuffer receive(int wanted) throws SocketException {
        if (in.hasArrived()) {
            ByteBuffer bytes = in.take();
            requireNonNull(peer).writers.wakeAll();
            return bytes;
        } else if (in.finished) {
            return null;
        } else if (in.reset) {
            throw new SocketException("Connection reset");
        }
        return NOTHING;
    }

    /** TLS may have taken in records that held no data, with more behind them. */
    @Override
    public Coroutine<Void> whenReadable() {
        return in.hasArrived() || in.finished || in.reset ? sleep(0) : super.whenReadable();
    }

    @Override
    public int nextRecords(int dataBytes) {
        int size = out().nextSize(Math.min(SEGMENT_BYTES, dataBytes));
        carriesRecords = true;
        out().isEncrypted = true;
        nextWeight += size;
        return size;
    }

    @Override
    public boolean send(ByteBuffer bytes) throws SocketException {
        if (in.reset || outputEnded) {
            throw new SocketException(outputEnded ? "The connection's output has been closed" : "Broken pipe");
        }
        if (!bytes.hasRemaining()) {
            return true;
        } else if (out().room() <= 0) {
            return false;
        } else if (carriesRecords) {
            sendRecords(bytes);
        } else {
            while (bytes.hasRemaining() && out().room() > 0) {
                int size = out().nextSize(Math.min(SEGMENT_BYTES, bytes.remaining()));
                out().send(bytes, size, size);
            }
        }
        return !bytes.hasRemaining();
    }

    /** JDKs differ in how many sends they make of one flight of a handshake, so a flight is one segment. */
    private void sendRecords(ByteBuffer records) {
        if (nextWeight == 0 && flightStep == network.scheduler.jobsRun()) {
            out().extend(records);
        } else {
            out().send(records, records.remaining(), nextWeight);
        }
        flightStep = nextWeight == 0 ? network.scheduler.jobsRun() : -1;
        nextWeight = 0;
    }

    @Override
    public SocketAddress remoteAddress() {
        return remoteAddress;
    }

    @Override
    public void shutdownOutput() {
        network.scheduler.checkThread();
        if (!closed) {
            endOutput();
        }
    }

    @Override
    public void abort() {
        if (!closed && !resetSent) {
            resetSent = true;
            outputEnded = true;
            out().end(Pipe.End.RESET, false);
        }
        close();
    }

    private void endOutput() {
        if (!outputEnded) {
            outputEnded = true;
            out().end(Pipe.End.FINISHED, false);
        }
    }

    @Override
    String awaitedInput() {
        return "bytes from " + peerName;
    }

    @Override
    void release(boolean crashed) {
        if (peer != null && crashed) {
            resetSent = true;
            out().end(Pipe.End.RESET, true);
        } else if (peer != null) {
            endOutput();
            resetIfUnread();
        }
    }

    /** Tells a writer that nobody will read. */
    private void resetIfUnread() {
        if (in.hasArrived() && !resetSent) {
            resetSent = true;
            out().end(Pipe.End.RESET, false);
        }
    }
}
