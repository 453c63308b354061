package dev.fermata.net;

import static dev.fermata.Asyncio.await;
import static java.util.Objects.requireNonNull;

import dev.fermata.Coroutine;
import dev.fermata.LoopGroup;
import dev.fermata.annotations.Async;
import dev.fermata.internal.bridge.ThreadCall;
import dev.fermata.internal.loop.ThreadPool;
import dev.fermata.internal.net.Addresses;
import dev.fermata.internal.net.Service;
import dev.fermata.internal.net.TlsSettings;
import dev.fermata.internal.net.TlsTransport;
import dev.fermata.internal.net.Transport;
import java.io.IOException;
import java.net.InetSocketAddress;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;

/**
 * {@link Tcp} with TLS, on the JDK's {@link javax.net.ssl.SSLEngine}. It speaks TLS 1.2 and later, unless the parameters name
 * other protocols. Closing a connection sends {@code close_notify}, and a stream that is cut off without one is an {@link
 * IOException}, not an end.
 *
 * <p>A context's key and trust managers are called on the loop's thread, so they must not block.
 */
public final class Tls {
    private Tls() {}

    /** As {@link #connect(String, int, SSLContext)}, trusting the JVM's default certificates. */
    public static Coroutine<Connection> connect(String host, int port) throws IOException {
        return Connection.over(withDefaultContext(Addresses.unresolved(host, port)));
    }

    /** The first call reads the trust store, which takes too long for the loop. */
    @Async
    private static Coroutine<Transport> withDefaultContext(InetSocketAddress server) throws IOException {
        SSLContext context = await(ThreadCall.abandonable(ThreadPool.SYSTEM, SSLContext::getDefault));
        return TlsTransport.connect(server, new TlsSettings(context, new SSLParameters()));
    }

    /**
     * Connects and does the handshake. A certificate that isn't trusted, has expired or is for another host is an {@link
     * javax.net.ssl.SSLHandshakeException} that says which. Use {@code waitFor} to limit the time.
     */
    public static Coroutine<Connection> connect(String host, int port, SSLContext context) throws IOException {
        return connect(host, port, context, new SSLParameters());
    }

    /**
     * As {@link #connect(String, int, SSLContext)}, with ALPN, another name for SNI, protocols or cipher suites. The host
     * name is checked even if the parameters don't ask for that.
     */
    public static Coroutine<Connection> connect(String host, int port, SSLContext context, SSLParameters parameters)
            throws IOException {
        return Connection.over(
                TlsTransport.connect(Addresses.unresolved(host, port), new TlsSettings(context, parameters)));
    }

    /**
     * As {@link Tcp#listen(String, int, Handler)}, with a handshake before the handler. If that fails or takes over ten
     * seconds, the connection is closed, with no handler and no report.
     */
    public static Coroutine<Server> listen(String host, int port, SSLContext context, Handler handler)
            throws IOException {
        return listen(host, port, context, new SSLParameters(), handler);
    }

    /** As {@link #listen(String, int, SSLContext, Handler)}, with ALPN, client certificates, protocols or cipher suites. */
    public static Coroutine<Server> listen(
            String host, int port, SSLContext context, SSLParameters parameters, Handler handler) throws IOException {
        return Server.start(Addresses.unresolved(host, port), secured(context, parameters, handler), null);
    }

    /** As {@link Tcp#listen(LoopGroup, String, int, Handler)}. The handshakes run on the group's loops too. */
    public static Coroutine<Server> listen(
            LoopGroup group, String host, int port, SSLContext context, SSLParameters parameters, Handler handler)
            throws IOException {
        return Server.start(
                Addresses.unresolved(host, port),
                secured(context, parameters, handler),
                requireNonNull(group, "group"));
    }

    private static Service secured(SSLContext context, SSLParameters parameters, Handler handler) {
        return TlsTransport.before(Connection.serviceOf(handler), new TlsSettings(context, parameters));
    }
}
