package dev.fermata.net;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static java.util.Objects.requireNonNull;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.internal.io.Reader;
import dev.fermata.internal.io.Writer;
import dev.fermata.internal.net.HandlerRun;
import dev.fermata.internal.net.LingeringTransport;
import dev.fermata.internal.net.Service;
import dev.fermata.internal.net.TlsTransport;
import dev.fermata.internal.net.Transport;
import dev.fermata.io.AsyncInput;
import dev.fermata.io.AsyncOutput;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Optional;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLSession;
import org.jspecify.annotations.Nullable;

/**
 * One TCP, TLS or Unix domain connection, with {@code TCP_NODELAY} on. It belongs to the loop that opened it, and is closed
 * when that ends.
 */
public final class Connection implements AsyncInput, AsyncOutput, AutoCloseable {
    private final Transport transport;
    private final LingeringTransport lingering;
    private final Reader reader;
    private final Writer writer;

    /** Null on a client. */
    private @Nullable HandlerRun handling;

    private Connection(Transport transport) {
        this.transport = transport;
        lingering = new LingeringTransport(transport);
        reader = new Reader(lingering);
        writer = new Writer(lingering);
    }

    /** One that never reaches the user's code is closed. */
    static Coroutine<Connection> over(Coroutine<Transport> connecting) {
        return Asyncio.from(open(connecting), Connection::close);
    }

    @Async
    private static Coroutine<Connection> open(Coroutine<Transport> connecting) {
        return result(new Connection(await(connecting)));
    }

    static Service serviceOf(Handler handler) {
        requireNonNull(handler, "handler");
        return transport -> new Connection(transport).serveWith(handler);
    }

    @Async
    private Coroutine<Void> serveWith(Handler handler) throws Exception {
        HandlerRun run = new HandlerRun(lingering);
        handling = run;
        try {
            return handler.handle(this);
        } catch (Throwable failure) {
            run.failed(failure);
            throw failure;
        } finally {
            run.end();
            close();
        }
    }

    @Override
    public Coroutine<byte[]> read(int max) throws IOException {
        return reader.read(max);
    }

    @Override
    public Coroutine<byte[]> readExactly(int n) throws IOException {
        return reader.readExactly(n);
    }

    @Override
    public Coroutine<Integer> readInto(ByteBuffer target) throws IOException {
        return reader.readInto(target);
    }

    @Override
    public Coroutine<@Nullable String> readLine() throws IOException {
        return reader.readLine();
    }

    @Override
    public Coroutine<@Nullable String> readLine(int maxBytes) throws IOException {
        return reader.readLine(maxBytes);
    }

    @Override
    public Coroutine<byte[]> readUntil(byte[] separator, int max) throws IOException {
        return reader.readUntil(separator, max);
    }

    @Override
    public Coroutine<byte[]> readAll(int max) throws IOException {
        return reader.readAll(max);
    }

    @Override
    public Coroutine<Void> write(byte[] bytes) throws IOException {
        return writer().write(bytes);
    }

    @Override
    public Coroutine<Void> write(String text) throws IOException {
        return writer().write(text);
    }

    @Override
    public Coroutine<Void> write(ByteBuffer source) throws IOException {
        return writer().write(source);
    }

    private Writer writer() {
        if (handling != null) {
            handling.noteWrite();
        }
        return writer;
    }

    /** Ends the stream that the peer reads. Reading from the peer goes on, though a peer of TLS 1.2 may then close too. */
    public void shutdownOutput() {
        lingering.shutdownOutput();
    }

    /**
     * The peer's address.
     *
     * @throws IllegalStateException on a Unix domain socket
     */
    public InetSocketAddress remoteAddress() {
        if (transport.remoteAddress() instanceof InetSocketAddress address) {
            return address;
        }
        throw new IllegalStateException("The peer of a Unix domain socket has no IP address or port."
                + " Call remoteAddress() only on a TCP connection.");
    }

    /** What TLS negotiated: the protocol, the peer's certificates and the names sent as SNI. Empty without TLS. */
    public Optional<SSLSession> tlsSession() {
        return engine().map(SSLEngine::getSession);
    }

    /** The protocol that TLS's ALPN agreed on, such as {@code h2}, if any. */
    public Optional<String> applicationProtocol() {
        return engine().map(SSLEngine::getApplicationProtocol).filter(protocol -> !protocol.isEmpty());
    }

    private Optional<SSLEngine> engine() {
        return transport instanceof TlsTransport tls ? Optional.of(tls.engine) : Optional.empty();
    }

    /** As {@link #close}, so it never waits. If a {@link Handler}'s {@code try} of its own connection fails, that is reset. */
    @Override
    public Coroutine<Void> closeAsync(@Nullable Throwable failure) {
        if (handling != null && failure != null) {
            handling.failed(failure);
        }
        close();
        return Asyncio.done();
    }

    /**
     * Closes it, without blocking. Reads and writes, also those that are waiting, then throw {@link IOException}. What was
     * written before is still delivered, by a task that the end of the loop waits for within its grace.
     */
    @Override
    public void close() {
        reader.close();
    }

    @Override
    public String toString() {
        return "Connection to " + transport.remoteAddress();
    }
}
