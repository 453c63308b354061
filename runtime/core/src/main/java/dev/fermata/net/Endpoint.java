package dev.fermata.net;

import static java.nio.channels.SelectionKey.OP_ACCEPT;
import static java.nio.channels.SelectionKey.OP_READ;

import dev.fermata.internal.engine.WaitList;
import dev.fermata.internal.engine.Waiter;
import java.io.Closeable;
import java.io.IOException;
import java.net.SocketException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;

/** A channel on its loop's selector, and the tasks that wait for it. */
final class Endpoint {
    private static final int INPUT = OP_READ | OP_ACCEPT;

    /** How many calls in a row may go ahead before the other tasks get a turn. */
    private static final int CALLS_PER_TURN = 32;

    final Sockets sockets;
    final WaitList readers = new WaitList();
    private final WaitList writers = new WaitList();
    private final SelectionKey key;
    private int interest;
    private int calls;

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

    /** The channel of one that is not a server's. */
    SocketChannel socket() {
        return (SocketChannel) key.channel();
    }

    void checkUsable() throws IOException {
        sockets.scheduler.checkThread();
        if (!isOpen()) {
            throw new SocketException("The socket is closed");
        }
    }

    boolean isOpen() {
        return key.isValid();
    }

    /** Counts a call, and says whether its task has to yield first. */
    boolean hasUsedItsTurn() {
        if (++calls < CALLS_PER_TURN) {
            return false;
        }
        calls = 0;
        return true;
    }

    /** A waiter that is woken when the operation may succeed, or the channel is closed. */
    Waiter whenReady(int operation) {
        calls = 0;
        setInterest(interest | operation);
        return ((operation & INPUT) != 0 ? readers : writers).add(new Waiter());
    }

    /** Interest in input stays until it wakes nobody, since a reader nearly always comes back for more. */
    void ready(int operations) {
        if ((operations & INPUT) != 0) {
            if (mayHaveInput && readers.first() == null) {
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

    boolean isAwaited() {
        return readers.first() != null || writers.first() != null;
    }

    void close() {
        sockets.scheduler.checkThread();
        closeQuietly(key.channel());
        readers.wakeAll();
        writers.wakeAll();
    }

    static void closeQuietly(Closeable resource) {
        try {
            resource.close();
        } catch (IOException ignored) {
            // The descriptor is released all the same, and Java keeps no unsent data that could have been lost.
        }
    }
}
