package dev.fermata.service;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.SECONDS;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import dev.fermata.Loop;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.sqlclient.Pool;
import io.vertx.sqlclient.SqlConnection;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** The service with its upstreams, a record of its log, and clients that owe nothing to Vert.x. */
final class RunningService implements AutoCloseable {
    /** Longer than any test, for a time limit that must not strike. */
    static final Duration NEVER = Duration.ofHours(1);

    /** Less than the server's idle timeout, which would clear a leak away. */
    private static final int PATIENCE_SECONDS = 60;

    record Line(String request, String message, String thread) {}

    final Queue<Line> log = new ConcurrentLinkedQueue<>();
    final SampleUpstreams upstreams = new SampleUpstreams();
    final Service service;
    private final Logger root = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    private final Vertx vertx = Vertx.vertx();
    private final HttpClient client =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Settings settings;
    private final int port;

    RunningService(Settings settings) throws TimeoutException {
        this.settings = settings;
        AppenderBase<ILoggingEvent> recorder = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent line) {
                log.add(new Line(
                        line.getMDCPropertyMap().get(Requests.ID_KEY),
                        line.getFormattedMessage(),
                        line.getThreadName()));
            }
        };
        recorder.start();
        root.detachAndStopAllAppenders();
        root.addAppender(recorder);
        join(vertx.deployVerticle(upstreams));
        service = new Service(settings, upstreams.port());
        port = join(service.deploy(vertx));
    }

    HttpResponse<String> get(String uri, String requestId) throws IOException, InterruptedException {
        HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + uri))
                .header(Requests.ID_HEADER, requestId)
                .build();
        return client.send(request, HttpResponse.BodyHandlers.ofString());
    }

    /** Sends a request on a connection of its own, and leaves the answer unread. */
    Socket open(String uri, String requestId) throws IOException {
        Socket socket = new Socket("127.0.0.1", port);
        socket.setSoTimeout(PATIENCE_SECONDS * 1000);
        String request = "GET %s HTTP/1.1\r\nHost: 127.0.0.1\r\nConnection: close\r\n%s: %s\r\n\r\n";
        socket.getOutputStream()
                .write(request.formatted(uri, Requests.ID_HEADER, requestId).getBytes(US_ASCII));
        return socket;
    }

    List<String> linesOf(String requestId) {
        return log.stream()
                .filter(line -> requestId.equals(line.request))
                .map(Line::message)
                .toList();
    }

    static List<String> tasks() {
        return Loop.dumpAll().lines().filter(line -> line.endsWith(" s old)")).toList();
    }

    void assertNothingIsLeft() throws TimeoutException {
        eventually(() -> assertThat(tasks()).isEmpty());
        eventually(() -> assertThat(service.upstreamLimit.available()).isEqualTo(settings.upstreamLimit()));
        eventually(() -> assertWithMessage("open upstream calls")
                .that(upstreams.stalled.get())
                .isEqualTo(0));
        for (Pool pool : service.pools) {
            assertAllConnectionsAreFreeAndClean(pool);
        }
    }

    private static void assertAllConnectionsAreFreeAndClean(Pool pool) throws TimeoutException {
        List<Future<SqlConnection>> all = Stream.generate(pool::getConnection)
                .limit(Service.CONNECTIONS_PER_LOOP)
                .toList();
        join(Future.all(all));
        for (Future<SqlConnection> borrowed : all) {
            SqlConnection connection = borrowed.result();
            String leftovers = """
                    SELECT statement FROM pg_prepared_statements
                    UNION ALL SELECT statement FROM pg_cursors
                    UNION ALL SELECT 'a transaction' WHERE now() <> statement_timestamp()""";
            assertThat(join(connection.query(leftovers).execute()).stream().map(row -> row.getString(0)))
                    .isEmpty();
            join(connection.close());
        }
    }

    /** For what follows an answer or a disconnect, which no client is told of. */
    static void eventually(Runnable assertion) {
        long end = System.nanoTime() + SECONDS.toNanos(PATIENCE_SECONDS);
        while (System.nanoTime() < end) {
            try {
                assertion.run();
                return;
            } catch (AssertionError notYet) {
                LockSupport.parkNanos(10_000_000);
            }
        }
        assertion.run();
    }

    static <T> T join(Future<T> future) throws TimeoutException {
        return future.await(PATIENCE_SECONDS, SECONDS);
    }

    @Override
    public void close() throws TimeoutException {
        join(vertx.close());
        root.detachAndStopAllAppenders();
    }
}
