package dev.fermata.rules.net.tls;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.annotations.Async;
import dev.fermata.io.Subprocess;
import dev.fermata.net.Connection;
import dev.fermata.net.Server;
import dev.fermata.net.Tls;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Talks to {@code openssl} and {@code curl}. In both of openssl's programs, the line "K" asks for a key update.
 *
 * @see "Semantics: TLS checks its peer and its end"
 */
@EnabledIf(value = "areInstalled", disabledReason = "Needs openssl and curl on the PATH")
final class OpensslPeerTest extends OnLoopback {
    static boolean areInstalled() {
        return Stream.of("openssl", "curl")
                .allMatch(program -> Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                        .anyMatch(folder -> Files.isExecutable(Path.of(folder, program))));
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static Coroutine<Subprocess> start(String command, Object... arguments) throws IOException {
        return Subprocess.start(
                new ProcessBuilder(command.formatted(arguments).split(" ", -1)).redirectErrorStream(true));
    }

    @Async
    private static Coroutine<Void> type(Subprocess program, String line, String answer) throws IOException {
        await(program.stdin().write(line + "\n"));
        return expect(program, answer);
    }

    @Async
    private static Coroutine<Void> expect(Subprocess program, String text) throws IOException {
        await(program.stdout().readUntil(text.getBytes(UTF_8), 100_000));
        return done();
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void opensslsClient(int minor) {
        check(async(() -> {
            try (Server listening = await(Tls.listen(HOST, 0, server, this::shout));
                    Subprocess peer = await(start(
                            "openssl s_client -connect %s:%d -tls1_%d -CAfile %s -verify_return_error",
                            HOST, listening.port(), minor, Keys.pem("authority")))) {
                await(type(peer, "tea for two", "TEA FOR TWO"));
                if (minor == 3) {
                    await(type(peer, "K", "KEYUPDATE"));
                }
                await(type(peer, "two for tea", "TWO FOR TEA"));
                peer.stdin().close();
                assertThat(await(peer.exit())).isEqualTo(0);
                await(untilIdle(listening));
            }
        }));
        assertThat(heard)
                .containsExactly("TLSv1." + minor, "tea for two", "two for tea", "ended")
                .inOrder();
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void opensslsServer(int minor) {
        check(async(() -> {
            try (Subprocess peer = await(
                    start("openssl s_server -accept %s:0 -tls1_%d -cert %s -msg", HOST, minor, Keys.pem("good")))) {
                await(expect(peer, "ACCEPT " + HOST + ":"));
                int port = Integer.parseInt(await(peer.stdout().readLine()));
                try (Connection connection = await(Tls.connect(HOST, port, client))) {
                    Task<Void> shouting = createTask(shout(connection));
                    await(expect(peer, "CIPHER is"));
                    await(type(peer, "tea for two", "TEA FOR TWO"));
                    if (minor == 3) {
                        await(type(peer, "K", "<<< TLS 1.3, Handshake [length 0005], KeyUpdate"));
                    }
                    await(type(peer, "two for tea", "TWO FOR TEA"));
                    shouting.cancel();
                }
                await(expect(peer, "close_notify"));
            }
        }));
        assertThat(heard)
                .containsExactly("TLSv1." + minor, "tea for two", "two for tea")
                .inOrder();
    }

    /** The answer has no length, so curl needs {@code close_notify} to know that it is whole. */
    @Async
    private Coroutine<Void> answerHttp(Connection peer) throws IOException {
        await(peer.readUntil("\r\n\r\n".getBytes(UTF_8), 9_999));
        return peer.write(
                "HTTP/1.0 200 OK\r\n\r\n" + peer.tlsSession().orElseThrow().getProtocol());
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void curl(int minor) {
        check(async(() -> {
            try (Server listening = await(Tls.listen(HOST, 0, server, this::answerHttp));
                    Subprocess curl = await(start(
                            "curl -sS --noproxy * --tls-max 1.%d --cacert %s https://%s:%d/",
                            minor, Keys.pem("authority"), HOST, listening.port()))) {
                assertThat(await(curl.stdout().readLine())).isEqualTo("TLSv1." + minor);
                assertThat(await(curl.exit())).isEqualTo(0);
            }
        }));
    }
}
