package dev.fermata.demo.kv;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.waitFor;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.net.Connection;
import dev.fermata.net.Tcp;
import dev.fermata.test.Simulation;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The unchanged server, under a simulation's schedules, splits and faults. */
final class SimulatedServerTest {
    private static final int PORT = 6379;

    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

    private KeyValueServer newServer() {
        printed.reset();
        return new KeyValueServer(new PrintStream(printed, true, UTF_8));
    }

    /** All that the server says until it closes, with a space for each line end. */
    @Async
    private static Coroutine<String> ask(String requests) throws IOException {
        try (Connection client = await(Tcp.connect("127.0.0.1", PORT))) {
            await(client.write(requests + "QUIT\r\n"));
            return result(new String(await(client.readAll(9_999)), UTF_8).replace("\r\n", " "));
        }
    }

    @Test
    void answersAPipelineHoweverItIsSplit() {
        Simulation.create()
                .explore(world -> async(() -> {
                    await(newServer().listen(PORT));
                    assertThat(await(ask("*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$3\r\ntea\r\nGET \"k\"\r\n*0\r\nPING\r\n")))
                            .isEqualTo("+OK $3 tea +PONG +OK ");
                }));
    }

    @Test
    void eachItemIsPoppedOnceWhateverTimesOut() {
        Simulation.create()
                .runs(3_000)
                .explore(world -> async(() -> {
                    await(newServer().listen(PORT));
                    List<String> replies = new ArrayList<>(await(gather(
                            ask("BLPOP a b 0.002\r\n"),
                            ask("BLPOP b a 0.004\r\nBLPOP a 0.001\r\n"),
                            ask("RPUSH a x1 x2\r\n"),
                            ask("RPUSH b x3\r\n"))));
                    replies.add(await(ask("BLPOP a b 1\r\n".repeat(4))));
                    assertThat(Stream.of(String.join("", replies).split(" ", -1))
                                    .filter(word -> word.startsWith("x")))
                            .containsExactly("x1", "x2", "x3");
                }));
    }

    @Test
    void aClientThatLeavesAtAnyPointTakesNoLaterItem() {
        Simulation.create()
                .explore(world -> async(() -> {
                    await(newServer().listen(PORT));
                    await(world.cancelAnywhere(waitFor(ask("BLPOP a 0\r\nPING\r\n"), 9)));
                    await(sleep(2));
                    assertThat(await(ask("RPUSH a x\r\nBLPOP a 1\r\n"))).isEqualTo(":1 *2 $1 a $1 x +OK ");
                }));
    }

    @Test
    void aCancelLeavesNoClientConnected() {
        Simulation.create()
                .explore(world -> async(() -> {
                    Task<Void> serving = createTask(newServer().serve(PORT));
                    createTask(gatherSettled(ask("BLPOP a 0\r\n"), ask("PING\r\n")));
                    await(sleepMs(1 + world.random().nextInt(9)));
                    serving.cancel();
                    await(gatherSettled(serving));
                    assertThat(printed.toString(UTF_8)).contains("Clients still connected: 0");
                }));
    }
}
