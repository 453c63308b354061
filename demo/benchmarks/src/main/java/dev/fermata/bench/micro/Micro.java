package dev.fermata.bench.micro;

import dev.fermata.bench.report.Chart;
import dev.fermata.bench.report.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/** Runs the JMH workloads on each contender, and draws the result. */
public final class Micro {
    private static final List<String> WORKLOADS =
            List.of("call", "chain", "yielding", "deep", "spawn", "timeout", "cancel", "pingpong");
    private static final List<Contender> CONTENDERS = List.of(
            new Contender("Fermata", Fermata.class),
            new Contender("Virtual threads", VirtualThreads.class),
            new Contender("CompletableFuture", CompletableFutures.class),
            new Contender("Floor", Floor.class));

    private record Contender(String name, Class<? extends Workloads> workloads) {}

    private Micro() {}

    public static Table measure(Path chart) throws IOException, RunnerException {
        Table table = new Table("ns per operation", WORKLOADS);
        for (Contender contender : CONTENDERS) {
            String prefix = contender.workloads.getName() + ".";
            OptionsBuilder options = new OptionsBuilder();
            options.include(prefix).shouldFailOnError(true).verbosity(VerboseMode.SILENT);
            for (RunResult result : new Runner(options).run()) {
                table.put(
                        result.getParams().getBenchmark().substring(prefix.length()),
                        contender.name,
                        result.getPrimaryResult().getStatistics().getPercentile(50));
            }
        }
        Files.writeString(chart, Chart.svgOf(table));
        return table;
    }
}
