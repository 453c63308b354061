package dev.fermata.rules.net;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.getEventLoop;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.rules.support.OtherLoop.get;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.KeyboardInterrupt;
import dev.fermata.Loop;
import dev.fermata.LoopGroup;
import dev.fermata.Task;
import dev.fermata.TaskLocal;
import dev.fermata.annotations.Async;
import dev.fermata.net.Connection;
import dev.fermata.net.Handler;
import dev.fermata.net.Server;
import dev.fermata.net.Tcp;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * A server on a group of loops. The test's own thread is the client, and has no loop.
 *
 * @see "Semantics: A run ends after all its tasks"
 * @see "Semantics: A server gives each connection a task"
 */
final class GroupServerRulesTest {
    private static final String HOST = InetAddress.getLoopbackAddress().getHostAddress();
    private static final int END = -1;

    private final Loop listener = LoopGroup.create(1).next();
    private final LoopGroup group = LoopGroup.create(2);
    private final Loop first = group.loops().get(0);
    private final Loop second = group.loops().get(1);
    private final BlockingQueue<Object> reports = new LinkedBlockingQueue<>();
    private final List<Loop> servedOn = new CopyOnWriteArrayList<>();
    private final List<Socket> clients = new ArrayList<>();
    private final CompletableFuture<Void> resumed = new CompletableFuture<>();

    @BeforeEach
    void collectReports() {
        listener.setExceptionHandler((loop, context) -> reports.add(
                context.exception().isPresent() ? context.exception().get() : context.message()));
        group.loops().forEach(member -> member.setExceptionHandler((loop, context) -> reports.add(context)));
    }

    @AfterEach
    void endLoops() throws IOException {
        resumed.complete(null);
        get(listener.shutdown());
        get(group.shutdown());
        for (Socket client : clients) {
            client.close();
        }
        assertThat(reports).isEmpty();
    }

    private Server listen(Handler handler) throws IOException {
        return get(listener.submit(Tcp.listen(group, HOST, 0, handler)));
    }

    private Socket connect(Server server) throws IOException {
        Socket client = new Socket(InetAddress.getLoopbackAddress(), server.port());
        clients.add(client);
        client.setSoTimeout((int) MINUTES.toMillis(1));
        return client;
    }

    /** Returns once the handler has started. */
    private Socket greeted(Server server) throws IOException {
        Socket client = connect(server);
        assertThat(read(client)).isEqualTo('>');
        return client;
    }

    private static int read(Socket client) throws IOException {
        return client.getInputStream().read();
    }

    /** Greets, and echoes one byte. */
    @Async
    private Coroutine<Void> echo(Connection peer) throws IOException {
        servedOn.add(getEventLoop());
        await(peer.write(">"));
        return peer.write(await(peer.read(1)));
    }

    /** Greets, and waits. Its cleanup echoes one byte, so the client says when that ends. */
    @Async
    private static Coroutine<Void> linger(Connection peer) throws IOException {
        try {
            await(peer.write(">"));
            return sleep(Double.POSITIVE_INFINITY);
        } finally {
            await(peer.write("?"));
            await(peer.write(await(peer.read(1))));
        }
    }

    private static void finish(Socket client) throws IOException {
        client.getOutputStream().write('x');
        assertThat(read(client)).isEqualTo('x');
        assertThat(read(client)).isEqualTo(END);
    }

    private static void flush(Loop loop) {
        get(loop.submit(sleep(0)));
    }

    private void stallFirstLoop() {
        CompletableFuture<Void> stalled = new CompletableFuture<>();
        first.execute(() -> {
            stalled.complete(null);
            get(resumed);
        });
        get(stalled);
    }

    /** Connects while the first loop is held up, and returns once the listener has sent the socket there. */
    private Socket onItsWay(Server server) throws IOException {
        stallFirstLoop();
        Socket client = connect(server);
        // Sockets are sent in order, and the next goes to the second loop.
        finish(greeted(server));
        return client;
    }

    @Test
    void connectionsGoToEachLoopInTurnAndCloseWithTheirHandler() throws IOException {
        Server server = listen(this::echo);
        for (int i = 0; i < 4; i++) {
            finish(greeted(server));
            var unused = group.next();
        }
        assertThat(servedOn).containsExactly(first, second, first, second).inOrder();
    }

    @Test
    void handlersStartWithTheListenersTaskLocals() throws IOException {
        TaskLocal<String> local = new TaskLocal<>();
        Server server = get(listener.submit(async(() -> {
            local.set("listener");
            Server started = await(Tcp.listen(group, HOST, 0, peer -> {
                String seen = String.valueOf(local.get());
                local.set("handler");
                return peer.write(seen);
            }));
            local.set("later");
            return started;
        })));
        for (int i = 0; i < 3; i++) {
            assertThat(new String(connect(server).getInputStream().readAllBytes(), UTF_8))
                    .isEqualTo("listener");
        }
    }

    @Test
    void aFailedHandlerIsReportedOnceToTheListenerAndTheServerGoesOn() throws Exception {
        // The kind that a loop refuses work with, which must not make the server try another loop.
        Exception failure = new RejectedExecutionException();
        Server server = listen(peer -> {
            throw failure;
        });
        for (int i = 0; i < 3; i++) {
            assertThat(read(connect(server))).isEqualTo(END);
            assertThat(reports.poll(1, MINUTES)).isSameInstanceAs(failure);
        }
    }

    @Test
    void closeFreesThePortAndServesAConnectionThatWasOnItsWay() throws IOException {
        Server server = listen(this::echo);
        Future<Void> forever = listener.submit(server.serveForever());
        Socket client = onItsWay(server);
        get(listener.submit(async(() -> {
            server.close();
            await(Tcp.listen(HOST, server.port(), peer -> done())).close();
        })));
        resumed.complete(null);
        assertThat(read(client)).isEqualTo('>');
        assertThat(forever.isDone()).isFalse();
        finish(client);
        get(forever);
    }

    @Test
    void aHandlerCanCloseTheServerAndAnyLoopCanAwaitItsEnd() throws IOException {
        CompletableFuture<Server> own = new CompletableFuture<>();
        Server server = listen(peer -> {
            get(own).close();
            return echo(peer);
        });
        own.complete(server);
        Future<Void> forever = second.submit(server.serveForever());
        Socket client = greeted(server);
        flush(listener);
        assertThrows(ConnectException.class, () -> connect(server));
        assertThat(forever.isDone()).isFalse();
        finish(client);
        get(forever);
        get(listener.shutdown());
        server.close();
        Asyncio.run(server.serveForever());
    }

    @Test
    void cancellingServeForeverAwaitsTheCleanupOnEveryLoop() throws IOException {
        Server server = listen(GroupServerRulesTest::linger);
        List<Socket> both = List.of(greeted(server), greeted(server));
        Future<Boolean> cancelled = listener.submit(async(() -> {
            Task<Void> forever = createTask(server.serveForever());
            forever.cancel();
            await(gatherSettled(forever));
            return forever.isCancelled();
        }));
        for (Socket client : both) {
            assertThat(read(client)).isEqualTo('?');
            flush(listener);
            assertThat(cancelled.isDone()).isFalse();
            finish(client);
        }
        assertThat(get(cancelled)).isTrue();
        assertThrows(ConnectException.class, () -> connect(server));
    }

    @Test
    void aCancelClosesAConnectionThatWasOnItsWay() throws IOException {
        Server server = listen(this::echo);
        Socket client = onItsWay(server);
        listener.submit(server.serveForever()).cancel(true);
        flush(listener);
        resumed.complete(null);
        assertThat(read(client)).isEqualTo(END);
        assertThat(servedOn).containsExactly(second);
    }

    @Test
    void aLoopThatEndsClosesAConnectionOnItsWayThereAndIsPassedOver() throws IOException {
        Server server = listen(this::echo);
        Socket client = onItsWay(server);
        Future<Void> ended = first.shutdown();
        resumed.complete(null);
        get(ended);
        assertThat(read(client)).isEqualTo(END);
        finish(greeted(server));
        finish(greeted(server));
        assertThat(servedOn).containsExactly(second, second, second);
    }

    @Test
    void aListenerThatGivesUpItsCleanupClosesAConnectionThatWasOnItsWay() throws Exception {
        CompletableFuture<Server> started = new CompletableFuture<>();
        CompletableFuture<Void> cleaningUp = new CompletableFuture<>();
        Coroutine<Void> main = async(() -> {
            started.complete(await(Tcp.listen(group, HOST, 0, this::echo)));
            try {
                await(sleep(Double.POSITIVE_INFINITY));
            } finally {
                cleaningUp.complete(null);
            }
        });
        CompletableFuture<Void> ended = new CompletableFuture<>();
        Thread runner = new Thread(() -> {
            try {
                Asyncio.run(main);
            } catch (KeyboardInterrupt expected) {
                ended.complete(null);
            }
        });
        runner.start();
        Socket client = onItsWay(get(started));
        runner.interrupt();
        get(cleaningUp);
        runner.interrupt();
        get(ended);
        assertThat(read(client)).isEqualTo(END);
    }

    @Test
    void theEndOfTheListenersLoopCancelsAndAwaitsTheHandlers() throws IOException {
        Socket client = greeted(listen(GroupServerRulesTest::linger));
        Future<Void> ended = listener.shutdown();
        assertThat(read(client)).isEqualTo('?');
        assertThat(ended.isDone()).isFalse();
        finish(client);
        get(ended);
    }

    @Test
    void aGroupThatAlsoListensCancelsEachHandlerOnceAsItShutsDown() throws IOException {
        Server server = get(first.submit(Tcp.listen(group, HOST, 0, GroupServerRulesTest::linger)));
        List<Socket> both = List.of(greeted(server), greeted(server));
        // The second loop starts its handler's cleanup before the listener hears of the shutdown.
        stallFirstLoop();
        Future<Void> ended = group.shutdown();
        assertThat(read(both.get(1))).isEqualTo('?');
        resumed.complete(null);
        assertThat(read(both.get(0))).isEqualTo('?');
        for (Socket client : both) {
            finish(client);
        }
        get(ended);
    }

    @Test
    void aServerWhoseGroupHasEndedSaysSoAndCloses() throws Exception {
        Server server = listen(this::echo);
        Future<Void> forever = listener.submit(server.serveForever());
        get(group.shutdown());
        assertThat(read(connect(server))).isEqualTo(END);
        get(forever);
        assertThat(reports.poll(1, MINUTES)).isInstanceOf(RejectedExecutionException.class);
        assertThrows(ConnectException.class, () -> connect(server));
        assertThrows(RejectedExecutionException.class, () -> listen(this::echo));
    }
}
