package dev.fermata.test;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.emit;
import static dev.fermata.Asyncio.end;
import static dev.fermata.Asyncio.failed;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.getEventLoop;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.suspend;
import static dev.fermata.Asyncio.waitAll;
import static dev.fermata.Asyncio.waitAny;
import static dev.fermata.Asyncio.waitFor;
import static dev.fermata.Asyncio.waitForMs;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.AsyncIterator;
import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.Promise;
import dev.fermata.Task;
import dev.fermata.TaskGroup;
import dev.fermata.annotations.Async;
import dev.fermata.net.Connection;
import dev.fermata.net.Server;
import dev.fermata.net.Tcp;
import dev.fermata.net.Udp;
import dev.fermata.sync.AsyncQueue;
import java.io.IOException;
import java.net.BindException;
import java.net.ConnectException;
import java.net.SocketAddress;
import java.net.SocketException;
import java.net.UnixDomainSocketAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * The network in memory. Each scenario checks for itself, under every seed.
 *
 * @see "Semantics: A run has a network in memory"
 */
final class NetworkTest {
    private static final Simulation SIMULATION = Simulation.create().runs(300);

    @Async
    private static Coroutine<Void> echo(Connection peer) {
        try {
            for (byte[] bytes = await(peer.read(9_999)); bytes.length > 0; bytes = await(peer.read(9_999))) {
                await(peer.write(bytes));
            }
        } catch (IOException left) {
            // A client may leave at any time.
        }
        return done();
    }

    private static Task<Server> startEcho(World world, String address) throws IOException {
        return world.host("db", Tcp.listen(address, 80, NetworkTest::echo));
    }

    @Test
    void tcpKeepsItsBytesInOrderAndHoldsAWriterBack() {
        byte[] bytes = new byte[900_000];
        new Random(1).nextBytes(bytes);
        SIMULATION
                .runs(30)
                .explore(world -> async(() -> {
                    await(startEcho(world, "0.0.0.0"));
                    Connection db = await(Tcp.connect("db", 80));
                    assertThat(db.remoteAddress().getHostName()).isEqualTo("db");
                    Task<Void> writing = createTask(db.write(bytes));
                    await(sleep(60));
                    assertThat(writing.isDone()).isFalse();
                    assertThat(Arrays.equals(await(db.readExactly(bytes.length)), bytes))
                            .isTrue();
                    db.shutdownOutput();
                    assertThat(await(waitFor(db.read(1), 2))).isEmpty();
                }));
    }

    @Test
    void aHostBindsOnlyItsOwnAddressesAndLoopbackIsItsOwn() {
        SIMULATION.explore(world -> async(() -> {
            await(startEcho(world, "localhost"));
            await(AsyncTests.assertThrows(ConnectException.class, Tcp.connect("db", 80)));
            await(AsyncTests.assertThrows(ConnectException.class, Tcp.connect("127.0.0.1", 80)));
            await(AsyncTests.assertThrows(UnknownHostException.class, Tcp.connect("nowhere", 80)));
            await(AsyncTests.assertThrows(BindException.class, Tcp.listen("db", 81, NetworkTest::echo)));
            await(world.host("db", Tcp.connect("127.0.0.1", 80)));
            await(AsyncTests.assertThrows(BindException.class, startEcho(world, "db")));
            SocketAddress unix = UnixDomainSocketAddress.of("/no/such/folder/socket");
            await(Tcp.listen(unix, peer -> peer.write("hello")));
            assertThat(await(await(Tcp.connect(unix)).readLine())).isEqualTo("hello");
        }));
    }

    @Test
    void aPartitionHoldsTcpBackAndDropsUdp() {
        SIMULATION.explore(world -> async(() -> {
            Udp far = await(world.host("db", Udp.bind("db", 53)));
            await(startEcho(world, "db"));
            Connection db = await(Tcp.connect("db", 80));
            world.partition("db", "test");
            await(waitForMs(db.write("held\n"), 1));
            await(await(Udp.bind("test", 0)).send(new byte[1], "db", 53));
            List<Task<Object>> waits = Stream.of(db.readLine(), Tcp.connect("db", 80), far.receive())
                    .map(wait -> createTask(async(() -> (Object) await(wait))))
                    .toList();
            assertThat(await(waitAny(waits, Duration.ofHours(1))).done()).isEmpty();
            world.heal();
            assertThat(await(waitAll(waits, Duration.ofSeconds(9))).pending()).containsExactly(waits.get(2));
            assertThat(waits.get(0).resultNow()).isEqualTo("held");
        }));
    }

    @Test
    void udpCopiesWhatItSends() {
        SIMULATION.explore(world -> async(() -> {
            Udp udp = await(Udp.bind("0.0.0.0", 0));
            for (int times = 0; times < 20; times++) {
                byte[] data = {1};
                await(udp.send(data, "test", udp.port()));
                data[0] = 2;
            }
            assertThat(await(udp.receive()).data()).isEqualTo(new byte[] {1});
        }));
    }

    @Async
    private static AsyncIterator<Integer> generator(List<String> log) {
        try {
            emit(1);
            return end();
        } finally {
            log.add("the generator cleaned up");
        }
    }

    @Async
    private static Coroutine<Void> busy(List<String> log, AsyncQueue<String> shared) throws IOException {
        try (Server server = await(Tcp.listen("db", 80, NetworkTest::echo));
                TaskGroup group = TaskGroup.open()) {
            await(generator(log).next());
            group.createTask(suspend(waiting -> waiting.onCancel(() -> log.add("onCancel ran"))));
            group.createTask(async(() -> log.add("took " + await(shared.take()))));
            return waitFor(server.serveForever(), 600.0);
        } finally {
            log.add("cleaned up");
        }
    }

    @Test
    void aCrashRunsNoCleanupResetsPeersAndFreesThePorts() {
        List<String> log = new ArrayList<>();
        SIMULATION.explore(world -> async(() -> {
            AsyncQueue<String> shared = new AsyncQueue<>();
            Task<Void> host = world.host("db", busy(log, shared));
            await(sleep(1));
            Connection db = await(Tcp.connect("db", 80));
            shared.offer("item");
            world.crash("db");
            assertThat(host.isCancelled()).isTrue();
            assertThat(shared.poll()).isEqualTo("item");
            await(AsyncTests.assertThrows(SocketException.class, db.read(1)));
            await(AsyncTests.assertThrows(SocketException.class, db.write("x")));
            await(AsyncTests.assertThrows(ConnectException.class, Tcp.connect("db", 80)));
            await(startEcho(world, "db"));
            await(Tcp.connect("db", 80));
        }));
        assertThat(log).isEmpty();
    }

    @Test
    void aCallbackBelongsToItsHostAndDiesWithIt() {
        SIMULATION.explore(world -> async(() -> {
            List<String> log = new ArrayList<>();
            Promise<Task<Server>> listening = new Promise<>();
            world.host("db", async(() -> {
                getEventLoop()
                        .execute(() -> listening.complete(createTask(() -> Tcp.listen("db", 80, NetworkTest::echo))));
                createTask(sleep(600.0)).whenDone(outcome -> log.add("restarted"));
            }));
            await(await(listening));
            await(sleep(1));
            world.crash("db");
            await(sleep(1));
            assertThat(log).isEmpty();
        }));
    }

    private static Scenario crashAsItFails(Throwable failure) {
        return world -> async(() -> {
            world.host("db", gatherSettled(gather(async(() -> {
                await(sleep(1));
                await(failed(failure));
            }))));
            await(sleep(1));
            world.crash("db");
        });
    }

    @Test
    void aCrashHidesAnExceptionThatWasToBeCaughtButNoError() {
        SIMULATION.explore(crashAsItFails(new IOException()));
        assertThrows(SimulationFailure.class, () -> SIMULATION.explore(crashAsItFails(new AssertionError())));
    }

    @Test
    void aMisspeltPartitionFailsTheRun() {
        assertThat(assertThrows(
                        SimulationFailure.class,
                        () -> SIMULATION.explore(world -> async(() -> world.partition("test", "bd")))))
                .hasMessageThat()
                .contains("never started");
    }

    @Test
    void aHostThatCrashesItselfStopsAtItsNextSuspension() {
        SIMULATION.explore(world -> async(() -> {
            await(AsyncTests.assertThrows(CancelledError.class, world.host("db", async(() -> {
                world.crash("db");
                try {
                    await(sleep(0));
                } finally {
                    await(failed(new AssertionError("it went on")));
                }
            }))));
            assertThrows(IllegalArgumentException.class, () -> world.crash("test"));
        }));
    }
}
