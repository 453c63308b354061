package dev.fermata.rules.net.tls;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.sleep;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.Outcome;
import dev.fermata.annotations.Async;
import dev.fermata.net.Connection;
import dev.fermata.net.Handler;
import dev.fermata.net.Server;
import dev.fermata.net.Tcp;
import dev.fermata.net.Tls;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Closing a connection, with and without TLS.
 *
 * @see "Semantics: A close delivers what was written"
 * @see "Semantics: A server gives each connection a task"
 */
final class ClosingTest extends OnLoopback {
    /** More than a peer that isn't reading takes, and less than the two systems hold. */
    private static final int SIZE = 500_000;

    private Coroutine<Server> listen(boolean tls, Handler handler) throws IOException {
        return tls ? Tls.listen(HOST, 0, server, handler) : Tcp.listen(HOST, 0, handler);
    }

    private Coroutine<Connection> connect(boolean tls, int port) throws IOException {
        return tls ? Tls.connect(HOST, port, client) : Tcp.connect(HOST, port);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aReplyArrivesDespiteInputBeforeAndAfterTheClose(boolean tls) {
        check(async(() -> {
            try (Server listening = await(listen(tls, peer -> peer.write(new byte[SIZE])));
                    Connection peer = await(connect(tls, listening.port()))) {
                await(peer.write("unread"));
                await(peer.read(1));
                await(peer.write(new byte[20_000_000]));
                assertThat(await(peer.readAll(SIZE)).length).isEqualTo(SIZE - 1);
            }
        }));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theEndOfRunWaitsForAPeerThatTalksBeforeItReads(boolean tls) throws IOException {
        InetAddress host = InetAddress.getByName(HOST);
        CompletableFuture<Void> closed = new CompletableFuture<>();
        try (ServerSocket listening =
                tls ? server.getServerSocketFactory().createServerSocket(0, 1, host) : new ServerSocket(0, 1, host)) {
            CompletableFuture<Long> received = CompletableFuture.supplyAsync(() -> {
                try (Socket socket = listening.accept()) {
                    socket.getInputStream().read();
                    closed.join();
                    socket.getOutputStream().write(new byte[20_000_000]);
                    return socket.getInputStream().transferTo(OutputStream.nullOutputStream());
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            Loop loop = Loop.create();
            loop.setShutdownGrace(Duration.ofMinutes(1));
            runOn(loop, async(() -> {
                try (Connection peer = await(connect(tls, listening.getLocalPort()))) {
                    await(peer.write(new byte[SIZE]));
                }
                closed.complete(null);
            }));
            assertThat(received.join()).isEqualTo(SIZE - 1);
        }
    }

    @Async
    private static Coroutine<Void> reply(Connection peer, String how) throws IOException {
        await(peer.write("row 1\n"));
        switch (how) {
            case "fails" -> throw new IllegalStateException();
            case "fails in its own try" -> {
                try (peer) {
                    throw new IllegalStateException();
                }
            }
            case "fails after its reply" -> {
                peer.shutdownOutput();
                throw new IllegalStateException();
            }
            case "is cancelled in a read" -> await(peer.read(1));
            case "is cancelled" -> await(sleep(Double.POSITIVE_INFINITY));
            default -> {
                try {
                    await(sleep(Double.POSITIVE_INFINITY));
                } finally {
                    await(peer.write("bye\n"));
                }
            }
        }
        return done();
    }

    @ParameterizedTest
    @CsvSource({
        "fails, false",
        "fails in its own try, false",
        "fails after its reply, true",
        "is cancelled, false",
        "is cancelled in a read, true",
        "is cancelled and says goodbye, true"
    })
    void halfAReplyDoesNotPassForAWholeOne(String how, boolean endsCleanly) {
        for (boolean tls : List.of(false, true)) {
            Loop loop = Loop.create();
            loop.setExceptionHandler((source, report) -> {});
            loop.run(async(() -> {
                try (Server listening = await(listen(tls, served -> reply(served, how)));
                        Connection peer = await(connect(tls, listening.port()))) {
                    if (how.startsWith("is cancelled")) {
                        await(peer.readLine());
                        createTask(listening.serveForever()).cancel();
                    }
                    assertThat(await(gatherSettled(peer.readAll(99))).get(0))
                            .isInstanceOf(endsCleanly ? Outcome.Success.class : Outcome.Failure.class);
                }
            }));
        }
    }
}
