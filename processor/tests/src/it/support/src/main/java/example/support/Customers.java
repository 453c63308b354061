package example.support;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Many clients of a shop on loopback at once. Each request has an id, from which its user and its trace id follow. */
public final class Customers {
    public static final int USERS = 8;
    private static final int AT_ONCE = 12;

    /** A status of 0 means that the client left. */
    public record Reply(int id, int status, String text) {
        public boolean says(String body) {
            return status == 200 && text.endsWith("\r\n\r\n" + body);
        }
    }

    private final int port;

    public Customers(int port) {
        this.port = port;
    }

    public static String userOf(int id) {
        return "user" + id % USERS;
    }

    public static String traceOf(int id) {
        return "%032d".formatted(id);
    }

    /** The path has {@code ID} in place of the id. */
    public Reply ask(String path, int id) {
        return send(path, id, Long.MAX_VALUE);
    }

    public List<Reply> askAll(String path, int firstId, int count) {
        return inParallel(firstId, count, id -> ask(path, id));
    }

    /** The path also has {@code MICROS} in place of a time that the id picks, up to the limit. */
    public List<Reply> askWithTimeouts(String path, int firstId, int count, long limitMicros) {
        return inParallel(firstId, count, id -> ask(path.replace("MICROS", "" + microsOf(id, limitMicros)), id));
    }

    /** Each resets its connection after a time that its id picks, up to the limit, unless it has its reply by then. */
    public List<Reply> askAndLeave(String path, int firstId, int count, long limitMicros) {
        return inParallel(firstId, count, id -> send(path, id, microsOf(id, limitMicros)));
    }

    /** All reset their connections once the condition holds. */
    public void askAndLeaveWhen(String path, int firstId, int count, BooleanSupplier condition) {
        List<Socket> sockets = new ArrayList<>();
        try {
            for (int id = firstId; id < firstId + count; id++) {
                sockets.add(connectAndSend(path, id));
            }
            waitUntil(condition);
            for (Socket socket : sockets) {
                socket.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** How long a request takes under this load, so that a test can aim at all of its moments on any machine. */
    public long measureMicros(String path, int firstId, int count) {
        long start = System.nanoTime();
        askAll(path, firstId, count);
        return (System.nanoTime() - start) / 1000 * AT_ONCE / count;
    }

    /** Gives up after half a minute, and leaves it to the test to say what is wrong. */
    public static void waitUntil(BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean() && System.nanoTime() - start < TimeUnit.SECONDS.toNanos(30)) {
            LockSupport.parkNanos(20_000_000);
        }
    }

    private static long microsOf(int id, long limit) {
        return new SplittableRandom(id).nextLong(limit);
    }

    private static List<Reply> inParallel(int firstId, int count, IntFunction<Reply> request) {
        ExecutorService clients = Executors.newFixedThreadPool(AT_ONCE);
        try {
            return IntStream.range(firstId, firstId + count)
                    .mapToObj(id -> CompletableFuture.supplyAsync(() -> request.apply(id), clients))
                    .toList()
                    .stream()
                    .map(CompletableFuture::join)
                    .toList();
        } finally {
            clients.shutdownNow();
        }
    }

    private Socket connectAndSend(String path, int id) throws IOException {
        String credentials = Base64.getEncoder().encodeToString((userOf(id) + ":secret").getBytes(UTF_8));
        String request = "GET " + path.replace("ID", "" + id) + " HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n"
                + "Authorization: Basic " + credentials + "\r\n"
                + "traceparent: 00-" + traceOf(id) + "-0000000000000001-01\r\n\r\n";
        Socket socket = new Socket("127.0.0.1", port);
        socket.setSoLinger(true, 0);
        socket.setSoTimeout(30_000);
        socket.getOutputStream().write(request.getBytes(UTF_8));
        return socket;
    }

    private Reply send(String path, int id, long patienceMicros) {
        try (Socket socket = connectAndSend(path, id)) {
            if (patienceMicros != Long.MAX_VALUE) {
                LockSupport.parkNanos(patienceMicros * 1000);
                if (socket.getInputStream().available() == 0) {
                    return new Reply(id, 0, "");
                }
            }
            String text = new String(socket.getInputStream().readAllBytes(), UTF_8);
            return new Reply(id, Integer.parseInt(text.split(" ", 3)[1]), text);
        } catch (IOException e) {
            throw new UncheckedIOException("Request " + id, e);
        }
    }
}
