package dev.fermata.rules.net.tls;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.toThread;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.net.Connection;
import dev.fermata.net.Server;
import dev.fermata.net.Tcp;
import dev.fermata.net.Tls;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLSocket;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Talks to the JDK's blocking {@link SSLSocket}, through a relay that passes one byte at a time.
 *
 * @see "Semantics: TLS checks its peer and its end"
 */
final class JdkPeerTest extends OnLoopback {
    private static final String LONG_LINE = "x".repeat(17_000);

    @Async
    private static Coroutine<Void> trickle(Connection from, Connection to) throws IOException {
        for (byte[] one = await(from.read(1)); one.length > 0; one = await(from.read(1))) {
            await(to.write(one));
            // The reader is on this loop, and so has read the byte by the time that a timer fires.
            await(sleep(1e-9));
        }
        to.shutdownOutput();
        return done();
    }

    private static Coroutine<Server> relayTo(int port) throws IOException {
        return Tcp.listen(
                HOST,
                0,
                near -> async(() -> {
                    try (Connection far = await(Tcp.connect(HOST, port))) {
                        await(gatherSettled(trickle(near, far), trickle(far, near)));
                    }
                }));
    }

    private static String ask(SSLSocket socket, String line) throws IOException {
        socket.getOutputStream().write((line + "\n").getBytes(UTF_8));
        return new String(socket.getInputStream().readNBytes(line.length() + 1), UTF_8).strip();
    }

    private SSLSocket secure(Socket socket, String protocol) throws IOException {
        SSLSocket secure = (SSLSocket) client.getSocketFactory().createSocket(socket, HOST, socket.getPort(), true);
        secure.setSSLParameters(Keys.only(protocol));
        return secure;
    }

    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
    void aServerTakesRecordsSplitAtEveryByteAndAKeyUpdate(String protocol) {
        check(async(() -> {
            try (Server listening = await(Tls.listen(HOST, 0, server, this::shout));
                    Server relay = await(relayTo(listening.port()))) {
                await(toThread(() -> {
                    try (SSLSocket socket = secure(new Socket(HOST, relay.port()), protocol)) {
                        assertThat(ask(socket, "tea")).isEqualTo("TEA");
                        if (protocol.equals("TLSv1.3")) {
                            socket.startHandshake();
                        }
                        assertThat(ask(socket, LONG_LINE)).isEqualTo(LONG_LINE.toUpperCase(Locale.ROOT));
                    }
                }));
                await(untilIdle(listening));
            }
        }));
        assertThat(heard).containsExactly(protocol, "tea", LONG_LINE, "ended").inOrder();
    }

    /** In TLS 1.3 a second handshake is a key update, and in 1.2 a renegotiation. */
    @ParameterizedTest
    @ValueSource(strings = {"TLSv1.2", "TLSv1.3"})
    void aClientTakesRecordsSplitAtEveryByteAndAKeyUpdate(String protocol) throws IOException {
        try (ServerSocket listening =
                server.getServerSocketFactory().createServerSocket(0, 1, InetAddress.getByName(HOST))) {
            check(async(() -> {
                Task<List<String>> answers = createTask(toThread(() -> {
                    try (SSLSocket socket = (SSLSocket) listening.accept()) {
                        String first = ask(socket, "tea");
                        socket.startHandshake();
                        return List.of(first, ask(socket, LONG_LINE), ask(socket, "jam"));
                    }
                }));
                try (Server relay = await(relayTo(listening.getLocalPort()));
                        Connection peer = await(Tls.connect(HOST, relay.port(), client, Keys.only(protocol)))) {
                    await(shout(peer));
                }
                assertThat(await(answers)).containsExactly("TEA", LONG_LINE.toUpperCase(Locale.ROOT), "JAM");
            }));
        }
        assertThat(heard)
                .containsExactly(protocol, "tea", LONG_LINE, "jam", "ended")
                .inOrder();
    }

    @ParameterizedTest
    @CsvSource({"cut off, close_notify", "garbage, (?i)tag mismatch", "renegotiate, renegotiate"})
    void aBrokenStreamIsAFailureAfterTheLinesBeforeIt(String fault, String message) {
        check(async(() -> {
            try (Server listening = await(Tls.listen(HOST, 0, server, this::shout));
                    Socket wire = new Socket(HOST, listening.port())) {
                await(toThread(() -> {
                    SSLSocket socket = secure(wire, "TLSv1.2");
                    assertThat(ask(socket, "tea")).isEqualTo("TEA");
                    switch (fault) {
                        case "cut off" -> wire.shutdownOutput();
                        case "garbage" -> wire.getOutputStream().write(Arrays.copyOf(new byte[] {23, 3, 3, 0, 40}, 45));
                        default ->
                            assertThrows(IOException.class, () -> {
                                socket.startHandshake();
                                socket.getInputStream().read();
                            });
                    }
                }));
                await(untilIdle(listening));
            }
        }));
        assertThat(heard.subList(0, 2)).containsExactly("TLSv1.2", "tea");
        assertThat(heard.get(2)).containsMatch(message);
    }

    /** Its socket would be reset if it closed with the server's session ticket unread. */
    @Test
    void aClientThatWritesClosesAndExitsLosesNothing() throws IOException {
        try (ServerSocket listening =
                server.getServerSocketFactory().createServerSocket(0, 1, InetAddress.getByName(HOST))) {
            CompletableFuture<Long> received = CompletableFuture.supplyAsync(() -> {
                try (Socket socket = listening.accept()) {
                    return socket.getInputStream().transferTo(OutputStream.nullOutputStream());
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            check(async(() -> {
                try (Connection peer = await(Tls.connect(HOST, listening.getLocalPort(), client))) {
                    await(peer.write(new byte[20_000_000]));
                }
            }));
            assertThat(received.join()).isEqualTo(20_000_000);
        }
    }
}
