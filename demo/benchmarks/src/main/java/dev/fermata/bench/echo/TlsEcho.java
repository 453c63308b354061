package dev.fermata.bench.echo;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.run;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.bench.jvm.Child;
import dev.fermata.bench.report.Table;
import dev.fermata.net.Connection;
import dev.fermata.net.Tls;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import javax.net.ssl.SSLContext;

/** Puts the same load on two TLS echo servers, in short turns. The clients are Fermata's for both, and check each echo. */
public final class TlsEcho {
    private static final List<String> SERVERS = List.of("Fermata", "Netty");
    private static final List<Integer> SIZES = List.of(64, 16_384);
    private static final int BUSY = 100;
    private static final int IDLE = 1_000;
    private static final int TURNS = 9;
    private static final Duration WARM_UP = Duration.ofSeconds(6);
    private static final Duration TURN = Duration.ofSeconds(1);

    private final Table table = new Table("TLS 1.3 echo");
    private final List<Connection> opened = new ArrayList<>();
    private final SSLContext context;

    private TlsEcho(SSLContext context) {
        this.context = context;
    }

    public static Table measure(Path keys) throws Exception {
        Files.deleteIfExists(keys);
        List<String> keytool = new ArrayList<>(List.of(Child.tool("keytool"), "-keystore", keys.toString()));
        Collections.addAll(keytool, "-genkeypair", "-keyalg", "EC", "-dname", "CN=echo", "-storepass", "secret");
        Collections.addAll(keytool, "-ext", "san=ip:" + EchoServer.HOST.getHostAddress());
        new ProcessBuilder(keytool).start().waitFor();
        TlsEcho benchmark = new TlsEcho(EchoServer.contextOf(keys));
        try (Child fermata = new Child(EchoServer.class, "Fermata", keys.toString());
                Child netty = new Child(EchoServer.class, "Netty", keys.toString())) {
            run(benchmark.compare(List.of(fermata, netty)));
        }
        return benchmark.table;
    }

    @Async
    private Coroutine<Void> compare(List<Child> servers) throws IOException {
        List<List<Connection>> clients = new ArrayList<>();
        for (Child server : servers) {
            int port = (int) server.answer();
            clients.add(await(connect(port, BUSY)));
            double before = server.ask();
            await(load(await(connect(port, IDLE)), 64, Duration.ZERO));
            table.put("Bytes per idle connection", SERVERS.get(clients.size() - 1), (server.ask() - before) / IDLE);
        }
        for (int size : SIZES) {
            List<List<Double>> rates = List.of(new ArrayList<>(), new ArrayList<>());
            for (int turn = 0; turn <= TURNS; turn++) {
                for (int server = 0; server < SERVERS.size(); server++) {
                    rates.get(server).add(await(load(clients.get(server), size, turn == 0 ? WARM_UP : TURN)));
                }
            }
            for (int server = 0; server < SERVERS.size(); server++) {
                table.put(
                        String.format(Locale.ROOT, "Echoes of %,d bytes per second", size),
                        SERVERS.get(server),
                        Table.median(rates.get(server).subList(1, TURNS + 1)));
            }
        }
        opened.forEach(Connection::close);
        return done();
    }

    @Async
    private Coroutine<List<Connection>> connect(int port, int count) throws IOException {
        List<Connection> all = new ArrayList<>();
        while (all.size() < count) {
            all.add(await(Tls.connect(EchoServer.HOST.getHostAddress(), port, context)));
        }
        opened.addAll(all);
        return result(all);
    }

    /** Returns the echoes per second. */
    @Async
    private static Coroutine<Double> load(List<Connection> connections, int size, Duration length) throws IOException {
        byte[] message = new byte[size];
        new Random(size).nextBytes(message);
        long start = System.nanoTime();
        List<Coroutine<Integer>> all = new ArrayList<>();
        for (Connection connection : connections) {
            all.add(echoUntil(connection, message, start + length.toNanos()));
        }
        long echoes = await(gather(all)).stream().mapToLong(count -> count).sum();
        return result(echoes / ((System.nanoTime() - start) / 1e9));
    }

    @Async
    private static Coroutine<Integer> echoUntil(Connection connection, byte[] message, long end) throws IOException {
        int echoes = 0;
        do {
            await(connection.write(message));
            if (!Arrays.equals(await(connection.readExactly(message.length)), message)) {
                throw new IOException("The server didn't echo the message");
            }
            echoes++;
        } while (System.nanoTime() < end);
        return result(echoes);
    }
}
