package dev.fermata.internal.net;

import static dev.fermata.internal.primitive.Park.park;
import static java.nio.channels.SelectionKey.OP_ACCEPT;
import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.WaitList;
import dev.fermata.internal.engine.Waiter;
import dev.fermata.internal.io.IoResource;
import java.io.Closeable;
import java.io.IOException;
import java.net.SocketException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;

/** A channel on its loop's selector, and the tasks that wait for it. */
abstract class Endpoint implements IoResource {
    private static final int INPUT = OP_READ | OP_ACCEPT;

    final Sockets sockets;
    private final WaitList readers = new WaitList();
    private final WaitList writers = new WaitList();
    private final SelectionKey key;
    private int interest;

    /** False after a read that emptied the socket, so that the next one waits without a system call that must fail. */
    boolean mayHaveInput = true;

    /** Takes charge of the channel, even if this throws. */
    Endpoint(Sockets sockets, SelectableChannel channel) throws IOException {
        this.sockets = sockets;
        try {
            key = channel.configureBlocking(false).register(sockets.selector, 0, this);
        } catch (IOException e) {
            closeQuietly(channel);
            throw e;
        }
    }

    @Override
    public final void checkUsable() throws IOException {
        sockets.scheduler.checkThread();
        if (!key.isValid()) {
            throw new SocketException("The socket is closed");
        }
    }

    @Override
    public final Coroutine<Void> pace() {
        return sockets.pace();
    }

    public final Coroutine<Void> whenReadable() {
        return whenReady(key.channel().validOps() & INPUT);
    }

    public final Coroutine<Void> whenWritable() {
        return whenReady(OP_WRITE);
    }

    final Coroutine<Void> whenReady(int operation) {
        setInterest(interest | operation);
        return park(((operation & INPUT) != 0 ? readers : writers).add(Waiter.of("a socket")));
    }

    /** Interest in input stays until it wakes nobody, since a reader nearly always comes back for more. */
    final void ready(int operations) {
        if ((operations & INPUT) != 0) {
            if (mayHaveInput && readers.isEmpty()) {
                setInterest(interest & ~INPUT);
            }
            mayHaveInput = true;
            readers.wakeAll();
        }
        if ((operations & ~INPUT) != 0) {
            setInterest(interest & INPUT);
            writers.wakeAll();
        }
    }

    private void setInterest(int operations) {
        if (operations != interest) {
            interest = operations;
            key.interestOps(operations);
        }
    }

    final boolean isAwaited() {
        return !readers.isEmpty() || !writers.isEmpty();
    }

    public final void wakeWaiters() {
        readers.wakeAll();
        writers.wakeAll();
    }

    @Override
    public void close() {
        sockets.scheduler.checkThread();
        release();
        wakeWaiters();
    }

    /** As {@link #close}, for a bound socket: the system keeps its address until the selector has let go of it. */
    final void freeAddress() {
        if (sockets.selector.isOpen()) {
            sockets.idle(0);
        }
    }

    /** Gives back what it has of the system's. */
    void release() {
        closeQuietly(key.channel());
    }

    static void closeQuietly(Closeable resource) {
        try {
            resource.close();
        } catch (IOException ignored) {
            // The descriptor is released all the same, and Java keeps no unsent data that could have been lost.
        }
    }
}
