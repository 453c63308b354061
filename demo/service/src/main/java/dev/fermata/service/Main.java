package dev.fermata.service;

import static dev.fermata.Asyncio.*;
import static dev.fermata.vertx.VertxAsync.*;

import dev.fermata.Coroutine;
import dev.fermata.KeyboardInterrupt;
import dev.fermata.annotations.Async;
import io.vertx.core.Vertx;
import java.net.BindException;
import java.time.temporal.ChronoUnit;

/** Runs the service and its sample upstreams until Ctrl-C or SIGTERM. */
public final class Main {
    private static final String WELCOME = """
            Serving on %d event loops until Ctrl-C. Try:
              curl %2$s/products/tea       three upstream calls at once
              curl %2$s/products/flaky     each fails once, and is retried
              curl %2$s/products/stalled   one never answers: 504
              curl %2$s/orders?limit=1000  rows streamed from PostgreSQL
            """;

    private Main() {}

    public static void main(String[] args) {
        try {
            run(serve(Settings.from(System.getenv())));
        } catch (IllegalArgumentException e) {
            System.err.println(e.getMessage());
            System.exit(2);
        } catch (BindException e) {
            System.err.println("Can't listen: " + e.getMessage() + ". Set PORT to another port.");
            System.exit(1);
        } catch (KeyboardInterrupt e) {
            System.exit(130);
        }
    }

    @Async
    private static Coroutine<Void> serve(Settings settings) throws BindException {
        Vertx vertx = Vertx.vertx();
        try {
            SampleUpstreams upstreams = new SampleUpstreams();
            await(vertx.deployVerticle(upstreams));
            Service service = new Service(settings, upstreams.port());
            int port = await(service.deploy(vertx));
            System.out.print(WELCOME.formatted(settings.loops(), "http://127.0.0.1:" + port));
            return sleep(ChronoUnit.FOREVER.getDuration());
        } finally {
            await(vertx.close());
        }
    }
}
