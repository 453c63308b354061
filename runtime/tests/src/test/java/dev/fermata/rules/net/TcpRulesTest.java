package dev.fermata.rules.net;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.toThread;
import static dev.fermata.Asyncio.waitForMs;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Coroutine;
import dev.fermata.Outcome;
import dev.fermata.Promise;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.net.Connection;
import dev.fermata.net.Server;
import dev.fermata.net.Tcp;
import dev.fermata.rules.support.Scenario;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Connections and servers, on loopback. No timer races with a socket, since virtual time would not wait for that.
 *
 * @see "Semantics: A cancelled read loses nothing"
 * @see "Semantics: A write waits for the peer"
 * @see "Semantics: A server gives each connection a task"
 * @see "Semantics: Sockets don't hold up the loop"
 */
final class TcpRulesTest extends Scenario {
    private static final String HOST = "127.0.0.1";
    private static final int MORE_THAN_A_SOCKET_HOLDS = 32 << 20;

    private record Ends(Connection near, Connection far) {}

    @Async
    private static Coroutine<Ends> connected() throws IOException {
        Promise<Connection> accepted = new Promise<>();
        try (Server server = await(Tcp.listen(HOST, 0, connection -> {
            accepted.complete(connection);
            return sleep(Double.POSITIVE_INFINITY);
        }))) {
            return result(new Ends(await(Tcp.connect(HOST, server.port())), await(accepted)));
        }
    }

    @Test
    void linesBytesAndTheEndOfTheStream() {
        loop.run(async(() -> {
            Ends ends = await(connected());
            await(ends.near.write("é\r\n\nabcdefgh\rx"));
            ends.near.shutdownOutput();
            log(await(ends.far.readLine(2)) + "|" + await(ends.far.readLine()) + "|");
            log(new String(await(ends.far.readExactly(3)), UTF_8) + await(ends.far.read(1)).length);
            log(await(ends.far.readInto(ByteBuffer.allocate(3))));
            await(logOutcome(ends.far.readExactly(9)));
            log(await(ends.far.readLine()).length() + " " + await(ends.far.readLine()));
            log(await(ends.far.read(1)).length + " " + await(ends.far.readInto(ByteBuffer.allocateDirect(1))));
        }));
        assertLog("0 é||", "0 abc1", "0 3", "0 threw The stream ended after 3 of 9 bytes", "0 3 null", "0 0 -1");
    }

    @Test
    void aCancelledReadLosesNoBytes() {
        loop.run(async(() -> {
            Ends ends = await(connected());
            await(ends.near.write("xhalf"));
            await(ends.far.read(1));
            await(logOutcome(waitForMs(ends.far.readLine(), 10)));
            await(logOutcome(waitForMs(ends.far.readExactly(9), 10)));
            await(ends.near.write(" and half\n"));
            log(await(ends.far.readLine()));
        }));
        assertLog("10 threw TimeoutError", "20 threw TimeoutError", "20 half and half");
    }

    @Test
    void aLongLineIsRefusedBeforeItEnds() {
        loop.run(async(() -> {
            Ends ends = await(connected());
            createTask(ends.near.write(new byte[70_000]));
            await(logOutcome(ends.far.readLine()));
        }));
        assertLog("0 threw The line is longer than 65536 bytes");
    }

    @Test
    void aSlowPeerHoldsTheWriterBackAndWritesDoNotMix() {
        byte[] sent = new byte[MORE_THAN_A_SOCKET_HOLDS];
        new Random(1).nextBytes(sent);
        loop.run(async(() -> {
            Ends ends = await(connected());
            Task<Void> writer = createTask(ends.near.write(sent));
            createTask(ends.near.write("after\n"));
            await(sleep(60));
            log(writer.isDone());
            log(Arrays.equals(await(ends.far.readExactly(sent.length)), sent) + " " + await(ends.far.readLine()));
        }));
        assertLog("60000 false", "60000 true after");
    }

    @Test
    void aCancelledWriteShowsHowFarItGotAndNoOtherFollowsIt() {
        ByteBuffer source = ByteBuffer.allocateDirect(MORE_THAN_A_SOCKET_HOLDS);
        loop.run(async(() -> {
            Ends ends = await(connected());
            createTask(logOutcome(waitForMs(ends.near.write(source), 10)));
            await(sleep(0));
            Outcome<Void> next = await(gatherSettled(ends.near.write("next"))).get(0);
            log(((Outcome.Failure<Void>) next).exception().getClass().getSimpleName());
            ends.near.shutdownOutput();
            log(await(ends.far.readAll(MORE_THAN_A_SOCKET_HOLDS)).length == source.position());
        }));
        assertLog("10 threw TimeoutError", "10 IOException", "10 true");
    }

    @Test
    void aWriteThatWasCancelledBeforeItsTurnHarmsNoOther() {
        loop.run(async(() -> {
            Ends ends = await(connected());
            createTask(ends.near.write(new byte[MORE_THAN_A_SOCKET_HOLDS]));
            await(sleep(0));
            await(logOutcome(waitForMs(ends.near.write("never\n"), 10)));
            createTask(ends.near.write("next\n"));
            await(ends.far.readExactly(MORE_THAN_A_SOCKET_HOLDS));
            log(await(ends.far.readLine()));
        }));
        assertLog("10 threw TimeoutError", "10 next");
    }

    @Test
    void aConnectionThatIsAlwaysReadyAndABusyTaskStarveNobody() {
        loop.run(async(() -> {
            Ends ends = await(connected());
            Task<byte[]> first = createTask(ends.far.read(1));
            await(sleep(0));
            await(ends.near.write(new byte[1000]));
            while (!first.isDone()) {
                await(sleep(0));
            }
            Task<String> other = createTask(announce("other"));
            for (int i = 0; i < 100; i++) {
                await(ends.far.read(1));
            }
            log(other.isDone());
        }));
        assertLog("0 other", "0 true");
    }

    @Test
    void aNameIsLookedUpOffTheLoop() {
        loop.run(async(() -> {
            Server server = await(Tcp.listen(HOST, 0, connection -> connection.write("hello")));
            Task<Connection> connecting = createTask(Tcp.connect("localhost", server.port()));
            await(sleep(0));
            log(loop.dumpTasks()
                    .lines()
                    .filter(line -> line.contains("a call on another thread"))
                    .count());
            log(await(await(connecting).readLine()));
        }));
        assertLog("0 1", "0 hello");
    }

    @Test
    void closingWakesAWaitingReader() {
        loop.run(async(() -> {
            Ends ends = await(connected());
            await(gather(logOutcome(ends.near.read(1)), after(10, ends.near::close)));
        }));
        assertLog("10 threw The socket is closed");
    }

    @Test
    void aFailedHandlerIsReportedItsConnectionClosedAndTheServerGoesOn() {
        loop.run(async(() -> {
            Server server = await(Tcp.listen(HOST, 0, connection -> {
                throw failure;
            }));
            for (int i = 0; i < 2; i++) {
                log(await(await(Tcp.connect(HOST, server.port())).readLine()));
            }
        }));
        assertLog("0 reported failure", "0 null", "0 reported failure", "0 null");
    }

    @Async
    private Coroutine<Server> serving(Coroutine<?> work) throws IOException {
        Server server = await(Tcp.listen(
                HOST,
                0,
                connection -> async(() -> {
                    await(connection.write("\n"));
                    await(work);
                })));
        await(await(Tcp.connect(HOST, server.port())).readLine());
        return result(server);
    }

    @Test
    void closeFreesThePortAndLeavesTheHandlers() {
        loop.run(async(() -> {
            Server server = await(serving(after(10, () -> log("handled"))));
            server.close();
            await(Tcp.listen(HOST, server.port(), connection -> done())).close();
            await(logOutcome(server.serveForever()));
        }));
        assertLog("10 handled", "10 got null");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void cancellingServeForeverClosesAndAwaitsTheHandlers(boolean started) {
        assertThrows(
                ConnectException.class,
                () -> loop.run(async(() -> {
                    Server server = await(serving(tidy("handler", 5)));
                    Task<Void> forever = createTask(server.serveForever());
                    await(started ? sleep(0) : done());
                    forever.cancel();
                    await(logOutcome(forever));
                    await(Tcp.connect(HOST, server.port()));
                })));
        assertLog("5 handler cleaned up", "5 threw CancelledError");
    }

    @Test
    void theEndOfTheLoopClosesWhatWasLeftOpen() throws IOException {
        try (ServerSocket peer = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            loop.run(Tcp.connect(HOST, peer.getLocalPort()));
            try (Socket accepted = peer.accept()) {
                assertThat(accepted.getInputStream().read()).isEqualTo(-1);
            }
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aConnectToAUnixSocketWaitsForRoomInItsBacklog(@TempDir Path folder) throws IOException {
        UnixDomainSocketAddress address = UnixDomainSocketAddress.of(folder.resolve("socket"));
        try (ServerSocketChannel slow =
                ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(address, 1)) {
            loop.run(async(() -> {
                List<Task<Connection>> clients = new ArrayList<>();
                while (clients.size() < 6) {
                    clients.add(createTask(Tcp.connect(address)));
                }
                await(sleep(1));
                log(clients.get(5).isDone());
                for (int i = 0; i < 6; i++) {
                    await(toThread(() -> slow.accept().close()));
                    await(sleep(1));
                }
                log(await(gather(clients)).size());
            }));
        }
        assertLog("1000 false", "7000 6");
    }
}
