package dev.fermata.rules.net.tls;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.result;

import dev.fermata.Coroutine;
import dev.fermata.ExceptionContext;
import dev.fermata.Loop;
import dev.fermata.Outcome;
import dev.fermata.annotations.Async;
import dev.fermata.net.Connection;
import dev.fermata.net.Server;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import javax.net.ssl.SSLContext;

/** A loop whose reports fail the test, and a handler that shouts each line back. */
abstract class OnLoopback {
    static final String HOST = Keys.HOST;

    final SSLContext server = Keys.context("good");
    final SSLContext client = Keys.context(null);
    final List<String> heard = new ArrayList<>();
    private final List<ExceptionContext> reports = new ArrayList<>();

    final void runOn(Loop loop, Coroutine<Void> test) {
        loop.setExceptionHandler((source, report) -> reports.add(report));
        loop.run(test);
        assertThat(reports).isEmpty();
    }

    final void check(Coroutine<Void> test) {
        runOn(Loop.create(), test);
    }

    /** Notes the protocol, each line and how the stream ended. */
    @Async
    final Coroutine<Void> shout(Connection peer) {
        heard.add(peer.tlsSession().orElseThrow().getProtocol());
        try {
            for (String line; (line = await(peer.readLine())) != null; ) {
                heard.add(line);
                await(peer.write(line.toUpperCase(Locale.ROOT) + "\n"));
            }
            heard.add("ended");
        } catch (IOException e) {
            heard.add(e.getMessage());
        }
        return done();
    }

    @Async
    static Coroutine<Void> untilIdle(Server server) {
        server.close();
        return server.serveForever();
    }

    @Async
    static Coroutine<Throwable> failureOf(Coroutine<?> work) {
        Outcome<Object> outcome =
                await(gatherSettled(List.<Coroutine<?>>of(work))).get(0);
        assertThat(outcome).isInstanceOf(Outcome.Failure.class);
        return result(((Outcome.Failure<Object>) outcome).exception());
    }
}
