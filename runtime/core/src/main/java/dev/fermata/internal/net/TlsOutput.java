package dev.fermata.internal.net;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.io.Source;
import java.io.IOException;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/**
 * The records that a TLS connection sends. One that has been made must go out whole, even if its writer is cancelled, so a
 * task of its own sends what the socket couldn't take.
 */
final class TlsOutput {
    /** Only a peer that keeps asking for replies, and reads none, gets here. */
    private static final int MAX_UNSENT = 256 * 1024;

    private final Transport wire;
    private final SSLEngine engine;
    private @Nullable ByteBuffer unsent;
    private boolean flushing;
    private boolean ending;

    /** It is kept for the writers, since a reader may still have input to get. */
    private @Nullable IOException failure;

    TlsOutput(Transport wire, SSLEngine engine) {
        this.wire = wire;
        this.engine = engine;
        wire.nextRecords(0);
    }

    /** See {@link Transport#send}. */
    boolean send(ByteBuffer plain) throws IOException {
        if (flush() && failure == null && plain.hasRemaining()) {
            ByteBuffer piece = plain.slice(plain.position(), wire.nextRecords(plain.remaining()));
            ByteBuffer records = TlsBuffers.get().outgoing().clear();
            do {
                SSLEngineResult wrapped = engine.wrap(piece, records);
                if (wrapped.getStatus() != SSLEngineResult.Status.OK || wrapped.bytesProduced() == 0) {
                    throw new SSLException("The connection's output has been closed");
                }
            } while (piece.hasRemaining() && hasRoom(records));
            plain.position(plain.position() + piece.position());
            transmit(records.flip());
        }
        if (failure != null) {
            throw new IOException(failure.getMessage(), failure);
        }
        return unsent == null;
    }

    private boolean hasRoom(ByteBuffer records) {
        return records.remaining() >= engine.getSession().getPacketBufferSize();
    }

    /** Does what the engine asks for by itself: the work of a handshake, and its messages, alerts and key updates. */
    void answer() throws SSLException {
        HandshakeStatus status = engine.getHandshakeStatus();
        if (status != HandshakeStatus.NEED_TASK && status != HandshakeStatus.NEED_WRAP) {
            return;
        }
        ByteBuffer records = TlsBuffers.get().outgoing().clear();
        boolean more = true;
        while (more) {
            Runnable work = engine.getDelegatedTask();
            if (work != null) {
                work.run();
            } else if (!hasRoom(records)) {
                transmit(records.flip());
                records.clear();
            } else {
                more = engine.getHandshakeStatus() == HandshakeStatus.NEED_WRAP
                        && engine.wrap(Source.NOTHING, records).bytesProduced() > 0;
            }
        }
        transmit(records.flip());
        if (unsent != null && unsent.remaining() > MAX_UNSENT) {
            throw new SSLException("The peer keeps asking for replies that it doesn't read");
        }
    }

    /** Sends {@code close_notify}, or the alert of a failure, and then ends the stream. */
    void end() {
        if (!ending) {
            engine.closeOutbound();
            try {
                answer();
            } catch (SSLException e) {
                failure = e;
            }
            ending = true;
            flush();
        }
    }

    private void transmit(ByteBuffer records) {
        if (unsent == null) {
            write(records);
        }
        if (records.hasRemaining() && failure == null) {
            unsent = TlsBuffers.join(unsent, records);
            if (!flushing) {
                flushing = true;
                createTask(flushInBackground()).named("sending TLS records");
            }
        }
    }

    private void write(ByteBuffer records) {
        try {
            boolean hasRoom = failure == null;
            while (hasRoom && records.hasRemaining()) {
                wire.checkUsable();
                hasRoom = wire.send(records);
            }
        } catch (IOException e) {
            failure = e;
        }
    }

    /** Returns whether nothing is left that could yet be sent. */
    private boolean flush() {
        if (unsent != null) {
            write(unsent);
            unsent = unsent.hasRemaining() && failure == null ? unsent : null;
        }
        if (unsent == null && ending) {
            wire.shutdownOutput();
        }
        return unsent == null;
    }

    @Async
    Coroutine<Void> whenFlushed() {
        while (!flush()) {
            await(wire.whenWritable());
        }
        return done();
    }

    @Async
    private Coroutine<Void> flushInBackground() {
        try {
            return whenFlushed();
        } finally {
            flushing = false;
        }
    }
}
