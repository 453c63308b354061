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
import org.junit.jupiter.params.provider.ValueSource;

/** Talks to the server over loopback, on its own loop. */
final class KeyValueServerTest {
    private static final String BAD_TIMEOUT = "-ERR the timeout must be a number of seconds, 0 or more ";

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

    private void assertReplies(String requests, String replies) {
        withServer(async(() -> {
            assertThat(await(ask(requests))).isEqualTo(replies);
        }));
    }

    private static String array(String... words) {
        StringBuilder request = new StringBuilder("*" + words.length + "\r\n");
        for (String word : words) {
            request.append("$" + word.length() + "\r\n" + word + "\r\n");
        }
        return request.toString();
    }

    @Test
    void answersPipelinedRequestsWithBinaryValues() {
        withServer(async(() -> {
            assertThat(await(ask("ping\r\n*3\r\n$3\r\nSET\r\n$1\r\nk\r\n$2\r\n\377\n\r\nGET k\r\nGET none\r\nGET\r\n")))
                    .isEqualTo(
                            "+PONG +OK $2 \377\n $-1 -ERR unknown command, or wrong number of arguments, for 'get' ");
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
    void blpopTakesFromTheFirstListThatHasAnItem() {
        assertReplies(
                "RPUSH u 1\r\nRPUSH v 2\r\nBLPOP w v u v 0\r\nBLPOP u v 0\r\n", ":1 :1 *2 $1 v $1 2 *2 $1 u $1 1 ");
    }

    static Stream<String> pipelinedRequests() {
        return Stream.of(
                "",
                "PING\r\n",
                "QUIT\r\n",
                "RPUSH g mine\r\n",
                "*2\r\n$3\r\nGE",
                "*x\r\n",
                "\n".repeat(ClientInput.MAX_READ_AHEAD_BYTES));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("pipelinedRequests")
    void aClientThatLeavesDuringBlpopTakesNoItem(String pipelined) {
        withServer(async(() -> {
            assertThat(await(ask("BLPOP g 0\r\n" + pipelined))).isEmpty();
            assertThat(await(ask("RPUSH g x\r\nBLPOP g 0\r\n"))).isEqualTo(":1 *2 $1 g $1 x ");
        }));
    }

    @Test
    void aClientThatSendsTooMuchDuringBlpopIsRefusedAndTakesNoItem() {
        withServer(async(() -> {
            Connection flooder = await(send("BLPOP g 0\r\n" + "\n".repeat(ClientInput.MAX_READ_AHEAD_BYTES + 1)));
            assertThat(await(transcript(flooder))).startsWith("-ERR Protocol error");
            assertThat(await(ask("RPUSH g x\r\nBLPOP g 0\r\n"))).isEqualTo(":1 *2 $1 g $1 x ");
        }));
    }

    @Test
    void requestsBehindBlpopWaitForItAndAreAnsweredInOrder() {
        String largestSet = array("SET", "k", "v".repeat(Requests.MAX_BYTES - "SETk".length()));
        withServer(async(() -> {
            Connection waiter = await(send("PING\r\nBLPOP g 0\r\nSET k v\r\nPING 1\r\n"));
            assertThat(await(waiter.readLine())).isEqualTo("+PONG");
            await(waiter.write(largestSet + "PING 2\r\n*x\r\n"));
            assertThat(await(ask("GET k\r\nRPUSH g x\r\n"))).isEqualTo("$-1 :1 ");
            assertThat(await(transcript(waiter))).startsWith("*2 $1 g $1 x +OK $1 1 +OK $1 2 -ERR Protocol error");
        }));
    }

    @ParameterizedTest
    @ValueSource(strings = {"1e-3", "1E15", "+1", "-0", ".5", "5.", "0.30000000000000004"})
    void aTimeoutIsAnyDecimalNumber(String timeout) {
        assertReplies("RPUSH g x\r\n" + array("BLPOP", "g", timeout), ":1 *2 $1 g $1 x ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-1", ".", "1e", "1d", " 1", "1 ", "NaN", "Infinity", "1e400", "1e99999"})
    void aBadTimeoutGetsAnErrorAndTheClientStays(String timeout) {
        assertReplies(array("BLPOP", "g", timeout) + "PING\r\n", BAD_TIMEOUT + "+PONG ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"%sx", "0.%s", "1e%s"})
    void aHugeTimeoutGetsAShortError(String shape) {
        assertReplies(array("BLPOP", "g", shape.replace("%s", "1".repeat(200_000))), BAD_TIMEOUT);
    }

    @Test
    void anErrorRepeatsOnlyTheStartOfAHugeNameAndStaysOnOneLine() {
        // Putting this letter in upper case doubles it, which takes String quadratic time.
        String sharpS = "\337";
        assertReplies(
                array("\r\n" + sharpS.repeat(1_000_000)),
                "-ERR unknown command, or wrong number of arguments, for '  " + sharpS.repeat(126) + "' ");
    }

    @ParameterizedTest(name = "{index}")
    @ValueSource(strings = {"*0\r\n", "*-1\r\n", "*-99999999999\r\n", "\r\n", " \t\n"})
    void anEmptyRequestIsIgnored(String request) {
        assertReplies(request + "PING\r\n", "+PONG ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"QUIT", "quit a b"})
    void quitIsAnsweredAndNothingAfterItRuns(String quit) {
        withServer(async(() -> {
            Connection client = await(send("PING\r\n" + quit + "\r\nSET k v\r\n"));
            assertThat(await(transcript(client))).isEqualTo("+PONG +OK ");
            assertThat(await(ask("GET k\r\n"))).isEqualTo("$-1 ");
        }));
    }

    @Test
    void anInlineCommandKeepsItsQuotedWordsAndItsBytes() {
        assertReplies("SET 'a b' \377\205\r\nGET \"a\\x20b\"\n", "+OK $2 \377\205 ");
    }

    @Test
    void aLineThatAHangUpCutsShortDoesNotRun() {
        withServer(async(() -> {
            assertThat(await(ask("SET k hal"))).isEmpty();
            assertThat(await(ask("GET k\r\n"))).isEqualTo("$-1 ");
        }));
    }

    static Stream<String> badRequests() {
        return Stream.of(
                "*x\r\n",
                "*\r\n",
                "*-0\r\n",
                "*+1\r\n",
                "*01\r\n",
                "*\331\241\r\n", // The Arabic digit one, in UTF-8.
                "*99999\r\n",
                "*" + "1".repeat(60_000) + "\r\n",
                "*" + "1".repeat(200_000) + "x\r\n",
                "*1\r\n\r\n",
                "*1\r\n:4\r\n",
                "*1\r\n$-1\r\n",
                "*1\r\n$04\r\n",
                "*1\r\n$2000000\r\n",
                "*1\r\n$1\r\nabc\r\n",
                array("SET", "k", "v".repeat(Requests.MAX_BYTES)),
                "PING \"a\r\n",
                "RPUSH" + " k".repeat(Requests.MAX_WORDS) + "\r\n",
                "POST / HTTP/1.1\r\n",
                "Host: localhost\r\n",
                "x".repeat(ClientInput.MAX_LINE_BYTES));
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
