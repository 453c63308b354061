package dev.fermata.net;

import dev.fermata.Coroutine;
import dev.fermata.internal.engine.Fiber;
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

    Write(Connection connection, ByteBuffer source) {
        this.connection = connection;
        this.source = source;
    }

    @Override
    protected @Nullable Object step(Fiber fiber) throws Throwable {
        keepPermit();
        Endpoint endpoint = connection.endpoint;
        endpoint.checkUsable();
        if (connection.isWriteUnderWay() && waitsForLock()) {
            return null;
        }
        while (source.hasRemaining()) {
            if (endpoint.hasUsedItsTurn()) {
                waitsForLock();
                suspendForATurn();
                return null;
            } else if (!sendChunk()) {
                waitsForLock();
                suspendOn(endpoint.whenReady(SelectionKey.OP_WRITE));
                return null;
            }
        }
        return null;
    }

    /** Takes the lock unless it has it. That suspends only if another write is under way. */
    private boolean waitsForLock() throws Throwable {
        if (permit == null && suspendsFor(connection.writeLock().acquire())) {
            return true;
        }
        keepPermit();
        return false;
    }

    private void keepPermit() throws Throwable {
        if (takeOutcome() instanceof Permit acquired) {
            permit = acquired;
        }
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
