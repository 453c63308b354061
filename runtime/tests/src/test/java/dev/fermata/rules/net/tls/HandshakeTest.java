package dev.fermata.rules.net.tls;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.waitForMs;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.LoopGroup;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.net.Connection;
import dev.fermata.net.Server;
import dev.fermata.net.Tcp;
import dev.fermata.net.Tls;
import dev.fermata.sync.AsyncEvent;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.ExtendedSSLSession;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * TLS, up to the end of the handshake.
 *
 * @see "Semantics: TLS checks its peer and its end"
 */
final class HandshakeTest extends OnLoopback {
    @ParameterizedTest
    @CsvSource({
        "expired, authority, has expired",
        "expired, expired, has expired",
        "elsewhere, authority, is for another host name",
        "good, elsewhere, is not trusted"
    })
    void aBadCertificateFailsTheConnectAndSaysWhy(String shown, String trusted, String problem) {
        check(async(() -> {
            try (Server bad = await(Tls.listen(HOST, 0, Keys.context(shown), this::shout))) {
                Throwable failure = await(failureOf(Tls.connect(HOST, bad.port(), Keys.context(null, trusted))));
                assertThat(failure).isInstanceOf(SSLHandshakeException.class);
                assertThat(failure).hasMessageThat().startsWith("The certificate of 127.0.0.1 " + problem);
            }
        }));
    }

    @Test
    void theDefaultContextAndOwnParametersCheckToo() {
        check(async(() -> {
            try (Server other = await(Tls.listen(HOST, 0, Keys.context("elsewhere"), this::shout))) {
                assertThat(await(failureOf(Tls.connect(HOST, other.port())))).isInstanceOf(SSLException.class);
                assertThat(await(failureOf(Tls.connect(HOST, other.port(), client, Keys.only("TLSv1.2")))))
                        .hasMessageThat()
                        .contains("another host name");
                await(untilIdle(other));
            }
        }));
        assertThat(heard).isEmpty();
    }

    @Async
    private Coroutine<Void> describe(Connection peer) throws IOException {
        ExtendedSSLSession session = (ExtendedSSLSession) peer.tlsSession().orElseThrow();
        return peer.write(((SNIHostName) session.getRequestedServerNames().get(0)).getAsciiName() + " "
                + peer.applicationProtocol().orElseThrow() + " " + session.getPeerPrincipal());
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
    void sniAlpnAndClientCertificates(String protocol) {
        SSLParameters wanted = new SSLParameters();
        wanted.setNeedClientAuth(true);
        wanted.setApplicationProtocols(new String[] {"h2"});
        SSLParameters offered = Keys.only(protocol);
        offered.setServerNames(List.of(new SNIHostName("shop.example")));
        offered.setApplicationProtocols(new String[] {"http/1.1", "h2"});
        LoopGroup group = LoopGroup.create(2);
        check(async(() -> {
            try (Server strict = await(Tls.listen(group, HOST, 0, server, wanted, this::describe));
                    Connection known = await(Tls.connect(HOST, strict.port(), Keys.context("elsewhere"), offered))) {
                assertThat(await(known.readLine())).isEqualTo("shop.example h2 CN=elsewhere");
                assertThat(known.applicationProtocol()).hasValue("h2");
                // In TLS 1.3, a client hears of its refusal only when it reads.
                assertThat(await(failureOf(async(() -> await(await(Tls.connect(HOST, strict.port(), client, offered))
                                .readLine())))))
                        .isInstanceOf(IOException.class);
            }
        }));
        group.shutdown().join();
    }

    @Test
    void garbageAndAStalledHandshakeEndOnlyTheirOwnConnections() {
        Loop loop = Loop.withVirtualTime();
        runOn(loop, async(() -> {
            try (Server listening = await(Tls.listen(HOST, 0, server, this::shout));
                    Connection stalled = await(Tcp.connect(HOST, listening.port()));
                    Connection plain = await(Tcp.connect(HOST, listening.port()))) {
                await(stalled.write(new byte[] {22, 3, 3}));
                await(plain.write("GET / HTTP/1.1\r\n\r\n"));
                await(plain.readAll(99));
                assertThat(loop.time()).isEqualTo(Duration.ZERO);
                await(stalled.readAll(99));
                assertThat(loop.time()).isEqualTo(Duration.ofSeconds(10));
                assertThat(heard).isEmpty();
                await(Tls.connect(HOST, listening.port(), client)).close();
                await(untilIdle(listening));
            }
        }));
        assertThat(heard).containsExactly("TLSv1.3", "ended");
    }

    @Test
    void aServerThatIsNotTlsFailsTheConnectAndOneThatStallsCanBeLeft() {
        AsyncEvent clientLeft = new AsyncEvent();
        check(async(() -> {
            try (Server plain = await(Tcp.listen(HOST, 0, peer -> peer.write("220 hello, this is SMTP\r\n")));
                    Server silent = await(Tcp.listen(
                            HOST,
                            0,
                            peer -> async(() -> {
                                await(peer.readAll(9_999));
                                clientLeft.set();
                            })))) {
                assertThat(await(failureOf(Tls.connect(HOST, plain.port(), client))))
                        .isInstanceOf(IOException.class);
                assertThat(await(failureOf(waitForMs(Tls.connect(HOST, silent.port(), client), 200))))
                        .isInstanceOf(TimeoutError.class);
                await(clientLeft.whenSet());
            }
        }));
    }

    @Test
    void parametersThatNoEngineTakesAreRefusedAtOnce() {
        assertThrows(
                IllegalArgumentException.class, () -> Tls.listen(HOST, 0, server, Keys.only("TLSv9"), this::shout));
    }

    @Test
    void aNameWithNoDotIsSentAsSniAndAnAddressIsNot() {
        SSLParameters anyName = new SSLParameters();
        anyName.setEndpointIdentificationAlgorithm("");
        check(async(() -> {
            try (Server listening = await(Tls.listen(HOST, 0, server, peer -> {
                ExtendedSSLSession session =
                        (ExtendedSSLSession) peer.tlsSession().orElseThrow();
                return peer.write(session.getRequestedServerNames().size() + "\n");
            }))) {
                for (String host : List.of("localhost", HOST)) {
                    try (Connection peer = await(Tls.connect(host, listening.port(), client, anyName))) {
                        assertThat(await(peer.readLine())).isEqualTo(host.equals(HOST) ? "0" : "1");
                    }
                }
            }
        }));
    }
}
