package dev.fermata.bench;

import dev.fermata.bench.echo.Echo;
import dev.fermata.bench.echo.TlsEcho;
import dev.fermata.bench.fanout.FanOut;
import dev.fermata.bench.grpc.UnaryCalls;
import dev.fermata.bench.micro.Micro;
import dev.fermata.bench.reactor.Handlers;
import dev.fermata.bench.report.Table;
import dev.fermata.bench.scale.BuildTime;
import dev.fermata.bench.scale.Cores;
import dev.fermata.bench.scale.Footprint;
import dev.fermata.bench.scale.Growth;
import dev.fermata.bench.scale.Simulated;
import java.nio.file.Path;
import java.util.List;

/** Prints the tables of the performance page. It takes a folder for its files, and a comma-separated list of parts. */
public final class Benchmarks {
    private Benchmarks() {}

    public static void main(String[] args) throws Exception {
        Path folder = Path.of(args[0]);
        for (String part : args[1].split(",", -1)) {
            List<Table> tables = switch (part) {
                case "micro" -> List.of(Micro.measure(folder.resolve("performance.svg")));
                case "footprint" -> List.of(Footprint.measure());
                case "echo" -> Echo.measure();
                case "tls" -> List.of(TlsEcho.measure(folder.resolve("echo.p12")));
                case "growth" -> List.of(Growth.measure());
                case "cores" -> List.of(Cores.measure());
                case "fanout" -> List.of(FanOut.measure());
                case "handlers" -> List.of(Handlers.measure());
                case "grpc" -> List.of(UnaryCalls.measure());
                case "simulation" -> List.of(Simulated.measure(), Simulated.measureSearches());
                case "build" -> List.of(BuildTime.measure(folder.resolve("build-time")));
                default ->
                    throw new IllegalArgumentException(
                            "No benchmark is called \"" + part
                                    + "\". Pick from micro, footprint, echo, tls, growth, cores, fanout, handlers, grpc, simulation, build.");
            };
            tables.forEach(System.out::println);
        }
    }
}
