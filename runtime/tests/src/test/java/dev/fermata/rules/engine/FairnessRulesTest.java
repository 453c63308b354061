package dev.fermata.rules.engine;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.toThread;

import dev.fermata.Coroutine;
import dev.fermata.Loop;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.net.Connection;
import dev.fermata.net.Server;
import dev.fermata.net.Tcp;
import dev.fermata.rules.support.Scenario;
import dev.fermata.sync.AsyncLock;
import dev.fermata.sync.AsyncSemaphore;
import dev.fermata.sync.Permit;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Whoever is quick, or comes late, doesn't get ahead of those who wait.
 *
 * @see "Semantics: Tasks switch only when one suspends"
 * @see "Semantics: Waiters are served in order"
 * @see "Semantics: A cancelled read loses nothing"
 * @see "Semantics: Sockets don't hold up the loop"
 */
@SuppressWarnings({"try", "UnusedVariable"})
final class FairnessRulesTest extends Scenario {
    private static final String HOST = "127.0.0.1";

    @Async
    private Coroutine<Void> enter(String name, Coroutine<Permit> acquire) {
        try (Permit permit = await(acquire)) {
            log(name);
            return sleepMs(1);
        }
    }

    @Test
    void aLockGoesToItsWokenWaiterBeforeANewcomer() {
        AsyncLock lock = new AsyncLock();
        loop.run(async(() -> {
            try (Permit held = await(lock.acquire())) {
                createTask(enter("woken", lock.acquire()));
                createTask(enter("waiting", lock.acquire()));
                await(sleep(0));
            }
            await(enter("newcomer", lock.acquire()));
        }));
        assertLog("0 woken", "1 waiting", "2 newcomer");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSparePermitDoesNotLetANewcomerPassAWokenWaiter(boolean wokenIsCancelled) {
        AsyncSemaphore two = new AsyncSemaphore(2);
        loop.run(async(() -> {
            List<Permit> held = await(gather(two.acquire(), two.acquire()));
            Task<Void> woken = createTask(enter("woken", two.acquire()));
            await(sleep(0));
            held.forEach(Permit::close);
            if (wokenIsCancelled) {
                woken.cancel();
            }
            await(enter("newcomer", two.acquire()));
            log(two.available());
        }));
        if (wokenIsCancelled) {
            assertLog("0 newcomer", "1 2");
        } else {
            assertLog("0 woken", "0 newcomer", "1 2");
        }
    }

    /** In real time, since a virtual clock stands still while any task is ready. */
    @ParameterizedTest
    @ValueSource(strings = {"connect", "write"})
    @SuppressWarnings("blocking-call")
    void ioThatFinishesAtOnceLetsTasksAndTimersRun(String operation) throws IOException {
        try (ServerSocket sink = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
            boolean timerFired = Loop.create().run(async(() -> {
                try (Connection open = await(Tcp.connect(HOST, sink.getLocalPort()));
                        Socket far = sink.accept()) {
                    Task<Void> timer = createTask(sleepMs(1));
                    for (int i = 0; i < 10_000 && !timer.isDone(); i++) {
                        if (operation.equals("write")) {
                            await(open.write("x"));
                            assertThat(far.getInputStream().read()).isEqualTo('x');
                        } else {
                            await(Tcp.connect(HOST, sink.getLocalPort())).close();
                            sink.accept().close();
                        }
                    }
                    return timer.isDone();
                }
            }));
            assertThat(timerFired).isTrue();
        }
    }

    @Test
    void aNameLookUpDoesNotQueueBehindToThread() {
        CountDownLatch never = new CountDownLatch(1);
        loop.run(async(() -> {
            for (int i = 0; i < 200; i++) {
                createTask(toThread(() -> never.await()));
            }
            await(sleep(0));
            try (Server server = await(Tcp.listen(HOST, 0, peer -> peer.write("hello\n")));
                    Connection client = await(Tcp.connect("localhost", server.port()))) {
                await(logOutcome(client.readLine()));
            }
        }));
        assertLog("0 got hello");
    }

    @Test
    void thousandsOfReadersOfOneConnectionAreServedInOrder() {
        List<String> lines =
                IntStream.range(0, 20_000).mapToObj(String::valueOf).toList();
        List<String> read = loop.run(async(() -> {
            try (Server server = await(Tcp.listen(
                            HOST,
                            0,
                            peer -> async(() -> {
                                for (String line : lines) {
                                    await(peer.write(line + "\n"));
                                }
                            })));
                    Connection client = await(Tcp.connect(HOST, server.port()))) {
                List<Coroutine<String>> readers = new ArrayList<>();
                while (readers.size() < lines.size()) {
                    readers.add(client.readLine());
                }
                return await(gather(readers));
            }
        }));
        assertThat(read).isEqualTo(lines);
    }
}
