package dev.fermata.rules.net.tls;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.getEventLoop;
import static dev.fermata.Asyncio.race;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.run;
import static dev.fermata.Asyncio.waitFor;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.Duration.ofSeconds;

import dev.fermata.Coroutine;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.io.AsyncInput;
import dev.fermata.io.Subprocess;
import dev.fermata.net.Connection;
import dev.fermata.net.Datagram;
import dev.fermata.net.Server;
import dev.fermata.net.Tcp;
import dev.fermata.net.Tls;
import dev.fermata.net.Udp;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Locale;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The examples of the manual's page on I/O. */
final class IoPageTest {
    @Async
    Coroutine<Void> shout(Connection peer) throws IOException {
        for (String line; (line = await(peer.readLine())) != null; ) {
            await(peer.write(line.toUpperCase(Locale.ROOT) + "\n"));
        }
        return done();
    }

    @Async
    Coroutine<String> askServer() throws IOException {
        try (Server server = await(Tcp.listen("127.0.0.1", 0, this::shout));
                Connection client = await(Tcp.connect("127.0.0.1", server.port()))) {
            await(client.write("hello\n"));
            return waitFor(client.readLine(), ofSeconds(30));
        }
    }

    @Async
    Coroutine<String> nextFix(AsyncInput gps) throws IOException {
        try {
            return waitFor(gps.readLine(), ofSeconds(2));
        } catch (TimeoutError e) {
            return result("no fix");
        }
    }

    @Async
    Coroutine<String> sorted(String lines) throws IOException {
        ProcessBuilder command = new ProcessBuilder("sort").redirectError(Redirect.INHERIT);
        try (Subprocess sort = await(Subprocess.start(command))) {
            await(sort.stdin().write(lines));
            sort.stdin().close();
            byte[] output = await(sort.stdout().readAll(1 << 20));
            if (await(sort.exit()) != 0) {
                throw new IOException("sort failed");
            }
            return result(new String(output, UTF_8));
        }
    }

    @Async
    Coroutine<String> greeting(SSLContext serverKeys, SSLContext clientTrust) throws IOException {
        try (Server server = await(Tls.listen("127.0.0.1", 0, serverKeys, peer -> peer.write("hello\n")));
                Connection connection = await(Tls.connect("127.0.0.1", server.port(), clientTrust))) {
            return connection.readLine();
        }
    }

    @Async
    Coroutine<Void> echo(Udp udp) throws IOException {
        while (true) {
            Datagram request = await(udp.receive());
            await(udp.send(request.data(), request.sender()));
        }
    }

    void handleSignals(Runnable reload) {
        getEventLoop().setSignalHandler("HUP", reload);
        getEventLoop().setShutdownGrace(Duration.ofSeconds(25));
    }

    @Test
    @EnabledOnOs({OS.LINUX, OS.MAC})
    void theExamplesRun() {
        run(async(() -> {
            handleSignals(() -> {});
            assertThat(await(askServer())).isEqualTo("HELLO");
            assertThat(await(nextFix(AsyncInput.of(new ByteArrayInputStream("$GPS".getBytes(UTF_8))))))
                    .isEqualTo("$GPS");
            assertThat(await(sorted("b\na\n"))).isEqualTo("a\nb\n");
            assertThat(await(greeting(Keys.context("good"), Keys.context(null))))
                    .isEqualTo("hello");
            try (Udp server = await(Udp.bind(Keys.HOST, 0));
                    Udp client = await(Udp.bind(Keys.HOST, 0))) {
                await(client.send(new byte[] {7}, Keys.HOST, server.port()));
                assertThat(await(race(client.receive(), echo(server))))
                        .isEqualTo(new Datagram(new byte[] {7}, new InetSocketAddress(Keys.HOST, server.port())));
            }
        }));
    }
}
