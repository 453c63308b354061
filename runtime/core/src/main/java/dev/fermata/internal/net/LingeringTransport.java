package dev.fermata.internal.net;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.waitFor;

import dev.fermata.Coroutine;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.internal.io.BackgroundClose;
import dev.fermata.internal.io.Sink;
import dev.fermata.internal.io.Source;
import java.io.IOException;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A transport whose close loses nothing. The system resets a closed socket that has input or gets some, and drops what it
 * had yet to send. So a close only ends the output, and a task discards input until the peer has ended too.
 */
public final class LingeringTransport implements Source, Sink {
    private static final Duration LIMIT = Duration.ofSeconds(30);

    /** So few bytes fit TCP's first window and leave at once, however slowly the peer reads. They only need a round trip. */
    private static final int FEW_BYTES = 8 * 1024;

    private static final Duration LIMIT_FOR_FEW = Duration.ofMillis(500);

    private final Transport inner;
    private long sent;
    private boolean inputEnded;
    private boolean outputEnded;
    private boolean closed;

    /** Whether the last read found nothing. */
    private boolean idle;

    public LingeringTransport(Transport inner) {
        this.inner = inner;
    }

    @Override
    public void checkUsable() throws IOException {
        inner.checkUsable();
        if (closed) {
            throw new SocketException("The socket is closed");
        }
    }

    @Override
    public Coroutine<Void> pace() {
        return inner.pace();
    }

    @Override
    public @Nullable ByteBuffer receive(int wanted) throws IOException {
        ByteBuffer received = inner.receive(wanted);
        inputEnded = received == null;
        idle = received != null && !received.hasRemaining();
        return received;
    }

    @Override
    public Coroutine<Void> whenReadable() {
        return inner.whenReadable();
    }

    @Override
    public boolean send(ByteBuffer bytes) throws IOException {
        int before = bytes.position();
        boolean hasRoom = inner.send(bytes);
        sent += bytes.position() - before;
        return hasRoom;
    }

    @Override
    public Coroutine<Void> whenWritable() {
        return inner.whenWritable();
    }

    @Override
    public void wakeWaiters() {
        inner.wakeWaiters();
    }

    public void shutdownOutput() {
        if (isOpen()) {
            outputEnded = true;
            inner.shutdownOutput();
        }
    }

    /** Whether it was last waiting for input, as a server does between two requests. */
    public boolean isIdle() {
        return idle;
    }

    /** Closes it, with a reset if the peer could otherwise take a part of the output for all of it. */
    public void abort() {
        if (isOpen() && (sent > 0 || inner.announcesItsEnd()) && !outputEnded) {
            closed = true;
            inner.abort();
        }
        close();
    }

    @Override
    public void close() {
        if (!isOpen()) {
            return;
        }
        closed = true;
        if ((sent == 0 || inputEnded) && !inner.announcesItsEnd()) {
            inner.close();
        } else {
            inner.wakeWaiters();
            inner.shutdownOutput();
            BackgroundClose.start("closing a connection", this::linger, inner::close);
        }
    }

    private boolean isOpen() {
        try {
            checkUsable();
            return true;
        } catch (IOException closedBefore) {
            return false;
        }
    }

    @Async
    private Coroutine<Void> linger() {
        try {
            return waitFor(untilPeerEnds(), sent > FEW_BYTES ? LIMIT : LIMIT_FOR_FEW);
        } catch (TimeoutError peerStays) {
            return done();
        }
    }

    /** Both at once, since the peer may not read until it has got rid of its own output. */
    @Async
    private Coroutine<Void> untilPeerEnds() {
        await(gather(discardInput(), inner.whenFlushed()));
        return done();
    }

    @Async
    private Coroutine<Void> discardInput() {
        try {
            while (true) {
                inner.checkUsable();
                ByteBuffer more = inner.receive(CHUNK_BYTES);
                if (more == null) {
                    return done();
                }
                await(more.hasRemaining() ? inner.pace() : inner.whenReadable());
            }
        } catch (IOException peerIsGone) {
            return done();
        }
    }
}
