package dev.fermata.bench.fanout;

import dev.fermata.bench.jvm.Child;
import dev.fermata.bench.report.Table;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/**
 * Puts the same load on the demo service's fan-out route and on {@link Composed}. They take short turns, so that a slow
 * spell of the machine hits both. The clients and the upstreams share the cores, so the server's CPU time is shown too.
 */
public final class FanOut {
    private static final int JVMS = 2;
    private static final int TURNS = 10;
    private static final Duration WARM_UP = Duration.ofSeconds(30);
    private static final Duration TURN = Duration.ofSeconds(1);

    private record Sample(double perSecond, double cpuMicros) {}

    private record Pair(Sample fermata, Sample compose) {}

    private FanOut() {}

    public static Table measure() throws IOException {
        List<Pair> pairs = new ArrayList<>();
        try (Child upstreams = start("upstreams")) {
            String port = String.valueOf((int) upstreams.answer());
            for (int jvm = 0; jvm < JVMS; jvm++) {
                pairs.addAll(takeTurns(port));
            }
        }
        Table table = new Table("Fan-out to three upstreams");
        addRow(table, "Requests per second", pairs, Sample::perSecond);
        addRow(table, "Server's CPU microseconds per request", pairs, Sample::cpuMicros);
        return table;
    }

    private static List<Pair> takeTurns(String upstreamPort) throws IOException {
        try (Child fermata = start("fermata", upstreamPort);
                Child compose = start("compose", upstreamPort);
                Shoppers ofFermata = new Shoppers((int) fermata.answer());
                Shoppers ofCompose = new Shoppers((int) compose.answer())) {
            ofFermata.run(WARM_UP);
            ofCompose.run(WARM_UP);
            List<Pair> pairs = new ArrayList<>();
            for (int turn = 0; turn < TURNS; turn++) {
                pairs.add(new Pair(sample(fermata, ofFermata), sample(compose, ofCompose)));
            }
            return pairs;
        }
    }

    private static Sample sample(Child server, Shoppers shoppers) throws IOException {
        double cpuBefore = server.ask();
        long start = System.nanoTime();
        long requests = shoppers.run(TURN);
        double seconds = (System.nanoTime() - start) / 1e9;
        return new Sample(requests / seconds, (server.ask() - cpuBefore) / 1e3 / requests);
    }

    private static void addRow(Table table, String row, List<Pair> pairs, ToDoubleFunction<Sample> figure) {
        ToDoubleFunction<Pair> fermata = pair -> figure.applyAsDouble(pair.fermata);
        ToDoubleFunction<Pair> compose = pair -> figure.applyAsDouble(pair.compose);
        table.put(row, "Fermata", median(pairs, fermata));
        table.put(row, "`compose`", median(pairs, compose));
        table.put(row, "Ratio", median(pairs, pair -> fermata.applyAsDouble(pair) / compose.applyAsDouble(pair)));
    }

    private static double median(List<Pair> pairs, ToDoubleFunction<Pair> figure) {
        return Table.median(pairs.stream().mapToDouble(figure).boxed().toList());
    }

    /** The service's class path has context carriers, which the other benchmarks must not find. */
    private static Child start(String... arguments) throws IOException {
        return new Child(System.getProperty("service.path"), FanOutServer.class, arguments);
    }
}
