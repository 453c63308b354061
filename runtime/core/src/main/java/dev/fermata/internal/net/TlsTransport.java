package dev.fermata.internal.net;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.waitFor;

import dev.fermata.Coroutine;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.internal.engine.Environment;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** TLS over another transport, from its handshake to its close. */
public final class TlsTransport implements Transport {
    private static final Duration HANDSHAKE_LIMIT = Duration.ofSeconds(10);

    public final SSLEngine engine;
    private final Transport wire;
    private final TlsOutput output;
    private final TlsInput input;

    private TlsTransport(Transport wire, SSLEngine engine) {
        this.wire = wire;
        this.engine = engine;
        output = new TlsOutput(wire, engine);
        input = new TlsInput(wire, engine, output);
    }

    @Async
    public static Coroutine<Transport> connect(InetSocketAddress server, TlsSettings settings) throws IOException {
        SSLEngine engine = settings.client(server.getHostString(), server.getPort());
        TlsTransport tls = new TlsTransport(await(Addresses.connect(server)), engine);
        try {
            await(tls.handshake());
            return result(tls);
        } catch (SSLException e) {
            tls.refuse();
            throw TlsSettings.explain(e, server.getHostString());
        } catch (Throwable failure) {
            tls.refuse();
            throw failure;
        }
    }

    /** Puts a handshake before a service. Settings that no engine takes fail here, and not for each client. */
    public static Service before(Service service, TlsSettings settings) {
        settings.server();
        return wire -> new TlsTransport(wire, settings.server()).accept(service);
    }

    @Async
    private Coroutine<Void> accept(Service service) throws Exception {
        try {
            await(waitFor(handshake(), HANDSHAKE_LIMIT));
        } catch (IOException | TimeoutError theClientsDoing) {
            refuse();
            return done();
        } catch (Throwable failure) {
            refuse();
            throw failure;
        }
        return service.serve(this);
    }

    @Async
    private Coroutine<Void> handshake() throws IOException {
        engine.beginHandshake();
        output.answer();
        while (!input.advanceHandshake()) {
            await(wire.whenReadable());
        }
        TlsSettings.checkDates(engine);
        if (Environment.current().isSimulated()) {
            // A later run that resumed it would take other steps than a replay of that run.
            engine.getSession().invalidate();
        }
        return done();
    }

    /** Ends a handshake that failed, with its alert. */
    private void refuse() {
        output.end();
        wire.close();
    }

    @Override
    public void checkUsable() throws IOException {
        wire.checkUsable();
    }

    @Override
    public Coroutine<Void> pace() {
        return wire.pace();
    }

    @Override
    public @Nullable ByteBuffer receive(int wanted) throws IOException {
        return input.receive();
    }

    @Override
    public Coroutine<Void> whenReadable() {
        return wire.whenReadable();
    }

    @Override
    public boolean send(ByteBuffer bytes) throws IOException {
        return output.send(bytes);
    }

    @Override
    public Coroutine<Void> whenWritable() {
        return wire.whenWritable();
    }

    @Override
    public SocketAddress remoteAddress() {
        return wire.remoteAddress();
    }

    @Override
    public void wakeWaiters() {
        wire.wakeWaiters();
    }

    @Override
    public void shutdownOutput() {
        output.end();
    }

    @Override
    public boolean announcesItsEnd() {
        return true;
    }

    @Override
    public Coroutine<Void> whenFlushed() {
        return output.whenFlushed();
    }

    @Override
    public void abort() {
        wire.abort();
    }

    @Override
    public void close() {
        wire.close();
    }
}
