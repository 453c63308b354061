package dev.fermata.bench.fanout;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.fermata.service.SampleUpstreams;
import dev.fermata.service.Service;
import dev.fermata.service.Settings;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.util.Map;
import org.slf4j.LoggerFactory;

/** Starts one server and prints its port. Then it answers each byte of input with its CPU time in nanoseconds. */
public final class FanOutServer {
    private FanOutServer() {}

    public static void main(String[] args) throws IOException {
        // Writing a line for each request would hide the difference.
        ((Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME)).setLevel(Level.OFF);
        Vertx vertx = Vertx.vertx();
        Settings settings = Settings.from(Map.of("PORT", "0"));
        Future<Integer> port = switch (args[0]) {
            case "fermata" -> new Service(settings, Integer.parseInt(args[1])).deploy(vertx);
            case "compose" -> Composed.deploy(vertx, settings, Integer.parseInt(args[1]));
            default -> {
                SampleUpstreams upstreams = new SampleUpstreams();
                yield vertx.deployVerticle(upstreams).map(id -> upstreams.port());
            }
        };
        System.out.println(port.await());
        while (System.in.read() >= 0) {
            System.out.println(ProcessHandle.current()
                    .info()
                    .totalCpuDuration()
                    .orElseThrow()
                    .toNanos());
        }
        System.exit(0);
    }
}
