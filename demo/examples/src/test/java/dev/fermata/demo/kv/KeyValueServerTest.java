package dev.fermata.demo.kv;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fermata.Coroutine;
import dev.fermata.ExceptionContext;
import dev.fermata.Loop;
import dev.fermata.annotations.Async;
import dev.fermata.net.Connection;
import dev.fermata.net.Tcp;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Talks to the server over loopback, on its own loop. */
final class KeyValueServerTest {
    private final KeyValueServer server = new KeyValueServer(System.out);
    private int port;

    /** Real time, since virtual time would not wait for the sockets, and the idle limit would pass at once. */
    private void withServer(Coroutine<Void> clients) {
        Loop loop = Loop.create();
        List<ExceptionContext> reports = new ArrayList<>();
        loop.setExceptionHandler((source, context) -> reports.add(context));
        loop.run(serving(clients));
        assertThat(reports).isEmpty();
    }

    @Async
    private Coroutine<Void> serving(Coroutine<Void> clients) {
        return async(() -> {
            port = await(server.listen(0)).port();
            await(clients);
        });
    }

    @Async
    private Coroutine<Connection> send(String requests) throws IOException {
        Connection client = await(Tcp.connect("127.0.0.1", port));
        await(client.write(requests.getBytes(ISO_8859_1)));
        return result(client);
    }

    /** All that the server says until it closes, with a space for each line end. */
    @Async
    private static Coroutine<String> transcript(Connection client) throws IOException {
        StringBuilder text = new StringBuilder();
        for (byte[] bytes = await(client.read(4096)); bytes.length > 0; bytes = await(client.read(4096))) {
            text.append(new String(bytes, ISO_8859_1));
        }
        return result(text.toString().replace("\r\n", " "));
    }

    @Async
    private Coroutine<String> ask(String requests) throws IOException {
        Connection client = await(send(requests));
        client.shutdownOutput();
        return transcript(client);
    }

    @Test
    void answersPipelinedRequestsWithBinaryValues() {
        withServer(async(() -> {
            assertThat(await(ask("ping\r\n*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$2\r\n\377\n\r\nGET k\r\nGET none\r\nGET\r\n")))
                    .isEqualTo(
                            "+PONG +OK $2 \377\n $-1 -ERR unknown command, or wrong number of arguments, for 'GET' ");
        }));
    }

    @Test
    void blpopWaitsForAPushOrItsTimeout() {
        withServer(async(() -> {
            Connection waiter = await(send("BLPOP a 0.001\r\nBLPOP a b 0\r\n"));
            assertThat(await(waiter.readLine())).isEqualTo("*-1");
            assertThat(await(ask("RPUSH b x y\r\n"))).isEqualTo(":2 ");
            assertThat(new String(await(waiter.readExactly(18)), UTF_8)).isEqualTo("*2\r\n$1\r\nb\r\n$1\r\nx\r\n");
        }));
    }

    @Test
    void aClientThatLeavesDuringBlpopTakesNoItem() {
        withServer(async(() -> {
            assertThat(await(ask("BLPOP a 0\r\n"))).isEmpty();
            assertThat(await(ask("RPUSH a x\r\nBLPOP a 0\r\n"))).isEqualTo(":1 *2 $1 a $1 x ");
        }));
    }

    static Stream<String> badRequests() {
        return Stream.of(
                "*x\r\n",
                "*-1\r\n",
                "*99999\r\n",
                "*1\r\n\r\n",
                "*1\r\n$2000000\r\n",
                "*1\r\n$1\r\nabc\r\n",
                "x".repeat(300_000));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("badRequests")
    void aBadRequestGetsAnErrorAndClosesThatConnectionAlone(String request) {
        withServer(async(() -> {
            Connection bystander = await(send(""));
            assertThat(await(transcript(await(send(request))))).startsWith("-ERR Protocol error");
            await(bystander.write("PING\r\n"));
            assertThat(await(bystander.readLine())).isEqualTo("+PONG");
        }));
    }

    @Test
    void aStalledClientIsDropped() {
        Loop loop = Loop.withVirtualTime();
        loop.run(serving(async(() -> {
            assertThat(await(transcript(await(send("*2\r\n$3\r\nGE"))))).isEmpty();
        })));
        assertThat(loop.time()).isEqualTo(Duration.ofSeconds(60));
    }
}
