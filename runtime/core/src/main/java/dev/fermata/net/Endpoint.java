package dev.fermata.net;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.internal.library.Park.park;
import static java.nio.channels.SelectionKey.OP_ACCEPT;
import static java.nio.channels.SelectionKey.OP_READ;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.WaitList;
import dev.fermata.internal.engine.Waiter;
import dev.fermata.sync.AsyncLock;
import dev.fermata.sync.Permit;
import java.io.Closeable;
import java.io.IOException;
import java.net.SocketException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;

/** A channel on its loop's selector, and the tasks that wait for it. */
final class Endpoint {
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

    /** The channel of one that is not a server's. */
    SocketChannel socket() {
        return (SocketChannel) key.channel();
    }

    private void checkUsable() throws IOException {
        sockets.scheduler.checkThread();
        if (!isOpen()) {
            throw new SocketException("The socket is closed");
        }
    }

    boolean isOpen() {
        return key.isValid();
    }

    /** Waits until the tasks that asked before have had their turn at reading, or at writing. */
    Coroutine<Permit> takeTurn(AsyncLock turns) throws IOException {
        checkUsable();
        return turns.acquire();
    }

    /** Comes before each call on the channel. See {@link Sockets#pace}. */
    @Async
    Coroutine<Void> pace() throws IOException {
        await(sockets.pace());
        checkUsable();
        return done();
    }

    /** Waits until the operation may succeed. */
    @Async
    Coroutine<Void> whenReady(int operation) throws IOException {
        setInterest(interest | operation);
        await(park(((operation & INPUT) != 0 ? readers : writers).add(Waiter.of("a socket"))));
        checkUsable();
        return done();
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
