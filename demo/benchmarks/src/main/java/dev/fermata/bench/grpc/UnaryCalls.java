package dev.fermata.bench.grpc;

import dev.fermata.bench.jvm.Child;
import dev.fermata.bench.report.Table;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/**
 * Unary gRPC calls over loopback, with Fermata at both ends and with plain observers at both. Each has a JVM, and they
 * take short turns, so that a slow spell of the machine hits both.
 */
public final class UnaryCalls {
    private static final int WARM_UP_TURNS = 14;
    private static final int TURNS = 15;

    private record Sample(double perSecond, double cpuMicros) {}

    private record Pair(Sample fermata, Sample plain) {}

    private UnaryCalls() {}

    public static Table measure() throws IOException {
        Map<Threads, List<Pair>> pairs = new EnumMap<>(Threads.class);
        try (Child fermata = start("fermata");
                Child plain = start("plain")) {
            for (int turn = 0; turn < WARM_UP_TURNS + TURNS; turn++) {
                for (Threads threads : Threads.values()) {
                    Pair pair = new Pair(sample(fermata), sample(plain));
                    if (turn >= WARM_UP_TURNS) {
                        pairs.computeIfAbsent(threads, key -> new ArrayList<>()).add(pair);
                    }
                }
            }
        }
        Table table = new Table("Unary gRPC calls");
        pairs.forEach((threads, measured) -> addRows(table, threads.label, measured));
        return table;
    }

    private static Sample sample(Child contender) throws IOException {
        return new Sample(contender.ask(), contender.answer());
    }

    private static void addRows(Table table, String executors, List<Pair> pairs) {
        addRow(table, "Calls per second, " + executors, pairs, Sample::perSecond);
        addRow(table, "CPU microseconds per call, " + executors, pairs, Sample::cpuMicros);
    }

    private static void addRow(Table table, String row, List<Pair> pairs, ToDoubleFunction<Sample> figure) {
        ToDoubleFunction<Pair> fermata = pair -> figure.applyAsDouble(pair.fermata);
        ToDoubleFunction<Pair> plain = pair -> figure.applyAsDouble(pair.plain);
        table.put(row, "Fermata", median(pairs, fermata));
        table.put(row, "`StreamObserver`", median(pairs, plain));
        table.put(row, "Ratio", median(pairs, pair -> fermata.applyAsDouble(pair) / plain.applyAsDouble(pair)));
    }

    private static double median(List<Pair> pairs, ToDoubleFunction<Pair> figure) {
        return Table.median(pairs.stream().mapToDouble(figure).boxed().toList());
    }

    /** This class path has the context carriers, as that of any user of fermata-grpc does. */
    private static Child start(String contender) throws IOException {
        return new Child(System.getProperty("grpc.path"), Contender.class, contender);
    }
}
