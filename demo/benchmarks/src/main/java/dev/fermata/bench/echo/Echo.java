package dev.fermata.bench.echo;

import dev.fermata.bench.jvm.Child;
import dev.fermata.bench.report.Table;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Puts the same load on each echo server. They take turns, so that a slow spell of the machine hits them all. */
public final class Echo {
    private static final List<String> SERVERS = List.of("Fermata", "Netty", "Virtual threads");
    private static final List<Integer> CONNECTIONS = List.of(1, 100, 10_000);
    private static final int ROUNDS = 3;
    private static final Duration WARM_UP = Duration.ofSeconds(2);
    private static final Duration LENGTH = Duration.ofSeconds(2);

    private record Sample(Clients.Result load, double bytesEach) {}

    private Echo() {}

    public static List<Table> measure() throws IOException {
        Table throughput = new Table("Echoes per second");
        Table latency = new Table("p99 latency in microseconds");
        Table memory = new Table("Bytes per connection");
        for (int connections : CONNECTIONS) {
            Map<String, List<Sample>> samples = new LinkedHashMap<>();
            for (int round = 0; round < ROUNDS; round++) {
                for (String server : SERVERS) {
                    samples.computeIfAbsent(server, key -> new ArrayList<>()).add(sample(server, connections));
                }
            }
            String row = String.format(Locale.ROOT, "%,d open", connections);
            samples.forEach((server, own) -> {
                throughput.put(row, server, median(own, sample -> sample.load.perSecond()));
                latency.put(row, server, median(own, sample -> sample.load.p99Micros()));
                if (connections == CONNECTIONS.getLast()) {
                    memory.put(row, server, median(own, Sample::bytesEach));
                }
            });
        }
        return List.of(throughput, latency, memory);
    }

    private static Sample sample(String name, int connections) throws IOException {
        try (Child server = new Child(EchoServer.class, name)) {
            int port = (int) server.answer();
            // What a server sets up for its first connection is not a cost per connection.
            try (Clients first = new Clients(port, 1)) {
                first.run(Duration.ZERO);
            }
            double idleBytes = server.ask();
            try (Clients clients = new Clients(port, connections)) {
                clients.run(WARM_UP);
                return new Sample(clients.run(LENGTH), (server.ask() - idleBytes) / connections);
            }
        }
    }

    private static double median(List<Sample> samples, ToDoubleFunction<Sample> figure) {
        return Table.median(samples.stream().mapToDouble(figure).boxed().toList());
    }
}
