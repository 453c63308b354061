package dev.fermata.vertx.probe;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.run;
import static dev.fermata.Asyncio.sleepMs;
import static dev.fermata.Asyncio.toThread;
import static dev.fermata.vertx.VertxAsync.await;

import dev.fermata.annotations.Async;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;

/** Programs for a JVM of their own, in a package that no module has. */
public final class Probe {
    private Probe() {}

    public static void main(String[] args) {
        System.out.println(run(toThread(() -> "it works")));
    }

    public static final class OnVertx {
        private OnVertx() {}

        @Async
        static Future<String> greet(Vertx vertx) {
            Context atEntry = Vertx.currentContext();
            await(sleepMs(1));
            return vertx.timer(1).map(atEntry.equals(Vertx.currentContext()) ? "it works" : "the context is lost");
        }

        public static void main(String[] args) {
            Vertx vertx = Vertx.vertx(new VertxOptions().setUseDaemonThread(true));
            System.out.println(vertx.timer(1).compose(nothing -> greet(vertx)).await());
        }
    }
}
