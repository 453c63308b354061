package dev.fermata.internal.net;

import dev.fermata.internal.io.IoResource;
import dev.fermata.internal.io.Source;
import java.io.IOException;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** The records that a TLS connection receives. It holds a buffer only while it has a part of one. */
final class TlsInput {
    private final Transport wire;
    private final SSLEngine engine;
    private final TlsOutput output;
    private @Nullable ByteBuffer unread;
    private boolean established;

    /** It is thrown once the bytes before it have been taken, and from then on. */
    private @Nullable IOException failure;

    TlsInput(Transport wire, SSLEngine engine, TlsOutput output) {
        this.wire = wire;
        this.engine = engine;
        this.output = output;
    }

    /** Takes the handshake as far as the records that have come allow, and returns whether it is over. */
    boolean advanceHandshake() throws IOException {
        if (receive() == null && !established) {
            throw new SSLException("The peer closed the connection during the TLS handshake");
        }
        return established;
    }

    /** See {@link Source#receive}. The call that ends the handshake leaves the records after that for the next. */
    @Nullable
    ByteBuffer receive() throws IOException {
        boolean wasEstablished = established;
        ByteBuffer plain = TlsBuffers.get().plain().clear();
        try {
            if (failure == null && unread != null) {
                decode(unread, plain);
            }
            if (failure == null && plain.position() == 0 && established == wasEstablished && !engine.isInboundDone()) {
                decode(fetch(), plain);
            }
        } catch (IOException e) {
            failure = e;
            unread = null;
        }
        if (plain.position() == 0 && failure != null) {
            throw failure;
        }
        return plain.position() == 0 && engine.isInboundDone() ? null : plain.flip();
    }

    private ByteBuffer fetch() throws IOException {
        wire.checkUsable();
        ByteBuffer received = wire.receive(IoResource.CHUNK_BYTES);
        if (received == null) {
            throw new SSLException(
                    established
                            ? "The connection was cut off without TLS's close_notify, so data may be missing"
                            : "The peer hung up during the TLS handshake");
        }
        return unread == null && received.remaining() <= IoResource.CHUNK_BYTES
                ? TlsBuffers.get().incoming().clear().put(received).flip()
                : TlsBuffers.join(unread, received);
    }

    @SuppressWarnings("ReferenceEquality") // Whether it is the shared one.
    private void decode(ByteBuffer records, ByteBuffer plain) throws SSLException {
        boolean wasEstablished = established;
        while (records.hasRemaining() && established == wasEstablished && !engine.isInboundDone()) {
            SSLEngineResult unwrapped = engine.unwrap(records, plain);
            if (unwrapped.getStatus() == SSLEngineResult.Status.BUFFER_UNDERFLOW
                    || unwrapped.getStatus() == SSLEngineResult.Status.BUFFER_OVERFLOW) {
                break;
            }
            if (!established || unwrapped.getHandshakeStatus() != HandshakeStatus.NOT_HANDSHAKING) {
                refuseRenegotiation();
                output.answer();
                established |=
                        engine.getHandshakeStatus() == HandshakeStatus.NOT_HANDSHAKING && !engine.isInboundDone();
            }
            if (unwrapped.bytesConsumed() == 0 && engine.getHandshakeStatus() == unwrapped.getHandshakeStatus()) {
                throw new SSLException("The peer sent a record that TLS can't take now");
            }
        }
        if (!records.hasRemaining() || engine.isInboundDone()) {
            unread = null;
        } else {
            unread = records == TlsBuffers.get().incoming() ? TlsBuffers.join(null, records) : records;
        }
    }

    /** It would let a client of TLS 1.2 keep a server's loop busy with signatures. */
    private void refuseRenegotiation() throws SSLException {
        if (established
                && !engine.getUseClientMode()
                && engine.getHandshakeStatus() == HandshakeStatus.NEED_TASK
                && !engine.getSession().getProtocol().equals("TLSv1.3")) {
            throw new SSLException("The client asked to renegotiate, which this server refuses");
        }
    }
}
