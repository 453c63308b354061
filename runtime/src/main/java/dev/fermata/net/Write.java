package dev.fermata.net;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.engine.Fiber;
import dev.fermata.sync.Permit;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import org.jspecify.annotations.Nullable;

/** Sends all of a buffer. If that takes more than one go, it holds the connection's lock so that writes don't mix. */
final class Write extends Coroutine<Void> {
    private final Connection connection;
    private final ByteBuffer source;
    private @Nullable Permit permit;
    private boolean mustYield;

    Write(Connection connection, ByteBuffer source) {
        this.connection = connection;
        this.source = source;
    }

    @Override
    protected @Nullable Object step(Fiber fiber) throws Throwable {
        if (takeOutcome() instanceof Permit acquired) {
            permit = acquired;
        }
        Endpoint endpoint = connection.endpoint;
        endpoint.checkUsable();
        if (permit == null && connection.isWriteUnderWay()) {
            return lock();
        }
        while (source.hasRemaining()) {
            if (endpoint.hasUsedItsTurn()) {
                mustYield = true;
            }
            if (mustYield || !sendChunk()) {
                return permit == null ? lock() : pause();
            }
        }
        return null;
    }

    private @Nullable Object lock() {
        suspendFor(connection.writeLock().acquire());
        return null;
    }

    private @Nullable Object pause() {
        if (mustYield) {
            mustYield = false;
            suspendFor(Asyncio.sleep(0));
        } else {
            suspendOn(connection.endpoint.whenReady(SelectionKey.OP_WRITE));
        }
        return null;
    }

    /** Returns false if the socket is full. The JDK would copy all that is left of a heap buffer for every call. */
    private boolean sendChunk() throws IOException {
        if (source.isDirect()) {
            connection.channel.write(source);
            return !source.hasRemaining();
        }
        ByteBuffer transfer = connection.endpoint.sockets.transfer.clear();
        int count = Math.min(transfer.capacity(), source.remaining());
        int sent = connection.channel.write(
                transfer.put(0, source, source.position(), count).limit(count));
        source.position(source.position() + sent);
        return sent == count;
    }

    @Override
    protected void ended() {
        if (permit != null) {
            permit.close();
        }
    }
}
