package dev.fermata.service;

import static com.google.common.truth.Truth.assertThat;
import static com.google.common.truth.Truth.assertWithMessage;
import static dev.fermata.service.RunningService.eventually;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import dev.fermata.service.RunningService.Line;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/**
 * Each URI ends in its request's id, so that a log line or an answer shows whose it really is.
 *
 * @see "Semantics: Logs and spans follow the task"
 */
@Timeout(600)
final class LoadTest {
    private static final int REQUESTS = 10_000;
    private static final int AT_ONCE = 200;
    private static final int LOOPS = 4;
    private static final int ROWS = 300;
    private static final Pattern ID = Pattern.compile("req\\d+");
    private static final Pattern LAST_LINE = Pattern.compile("\\S+ (\\d{3}|cancelled|cut off)");

    private record Request(int number) {
        String id() {
            return "req" + number;
        }

        /** The periods share no factor with ten, so that each kind has clients that leave. */
        String kind() {
            if (number % 47 == 0) {
                return "stalled";
            } else if (number % 7 == 0) {
                return "orders";
            }
            return number % 13 == 0 ? "flaky" : "tea";
        }

        String uri() {
            return kind().equals("orders") ? "/orders?limit=" + ROWS + "&for=" + id() : "/products/" + kind() + id();
        }

        boolean leaves() {
            return number % 10 == 0;
        }
    }

    @Test
    void nothingIsLostOrMixedUpUnderLoad() throws Exception {
        Map<String, Long> outcomes = load(Optional.empty());
        assertThat(outcomes).containsKey("orders 503");
    }

    @Test
    @Postgres.Needed
    void nothingIsLostOrMixedUpWhenTheDatabaseRestarts(@TempDir Path folder) throws Exception {
        try (Postgres postgres = new Postgres(folder)) {
            Map<String, Long> outcomes = load(Optional.of(postgres));
            assertThat(outcomes.keySet()).containsAtLeast("orders 200", "orders 502", "orders cancelled");
        }
    }

    /** Gives the count of each kind of request and its end. */
    private static Map<String, Long> load(Optional<Postgres> postgres) throws Exception {
        // Fewer permits than calls, so that loops wait for each other's.
        Settings settings = new Settings(
                0, LOOPS, 100, Duration.ofMillis(500), Duration.ofSeconds(5), postgres.map(Postgres::options));
        ExecutorService clients = Executors.newFixedThreadPool(AT_ONCE);
        try (RunningService shop = new RunningService(settings)) {
            List<Future<String>> answers = new ArrayList<>();
            for (int i = 0; i < REQUESTS; i++) {
                if (i == REQUESTS / 2 && postgres.isPresent()) {
                    answers.get(i - 2 * AT_ONCE).get();
                    postgres.get().stop();
                } else if (i == REQUESTS / 2 + 3 * AT_ONCE && postgres.isPresent()) {
                    answers.get(i - 2 * AT_ONCE).get();
                    postgres.get().start();
                }
                Request request = new Request(i);
                answers.add(clients.submit(() -> send(shop, request)));
            }
            for (Future<String> answer : answers) {
                answer.get();
            }
            shop.assertNothingIsLeft();
            assertEachLineHasItsOwnId(shop);
            Map<String, Long> outcomes = assertEachEndedOnceAsItsClientSaw(shop, answers);
            System.out.println(outcomes);
            assertThat(outcomes.keySet()).containsAtLeast("tea 200", "flaky 200", "stalled 504", "stalled cancelled");
            assertThat(lastLines(shop).stream().map(Line::thread).distinct().count())
                    .isGreaterThan(1);
            return outcomes;
        } finally {
            clients.shutdownNow();
        }
    }

    /** Gives the status, "cut off" or "left". */
    private static String send(RunningService shop, Request request) throws IOException {
        try (Socket socket = shop.open(request.uri(), request.id())) {
            if (request.leaves()) {
                linger(socket, request.number / 10 % 4 * 20);
                return "left";
            }
            String answer = new String(socket.getInputStream().readAllBytes(), US_ASCII);
            assertThat(answer).startsWith("HTTP/1.1 ");
            assertThat(ID.matcher(answer).results().map(id -> id.group()).distinct())
                    .containsExactly(request.id());
            String status = answer.substring(9, 12);
            if (status.equals("200") && request.kind().equals("orders")) {
                if (!answer.endsWith("\r\n0\r\n\r\n")) {
                    return "cut off";
                }
                assertThat(answer.lines().filter(line -> line.startsWith("{")).count())
                        .isEqualTo(ROWS);
            }
            return status;
        }
    }

    /** Clients leave at once, in the middle of the work, or at the first byte of the answer. */
    private static void linger(Socket socket, int millis) throws IOException {
        if (millis > 0) {
            socket.setSoTimeout(millis);
            try {
                assertThat(socket.getInputStream().read()).isEqualTo('H');
            } catch (SocketTimeoutException stillWorking) {
                // Leave now.
            }
        }
    }

    private static void assertEachLineHasItsOwnId(RunningService shop) {
        for (Line line : shop.log) {
            if (line.message().endsWith("failed, and its waiter was cancelled or had moved on")) {
                // On a slow machine, a call's last attempt can fail just as its request's deadline passes.
                // The report has that task's MDC.
                assertWithMessage("%s", line).that(line.request()).isNotNull();
                assertThat(shop.linesOf(line.request()).toString()).contains("attempt failed");
                continue;
            }
            Matcher named = ID.matcher(line.message());
            // A line that names no request is a library's or the loop's, and is written outside any.
            assertWithMessage("%s", line).that(line.request()).isEqualTo(named.find() ? named.group() : null);
        }
    }

    private static Map<String, Long> assertEachEndedOnceAsItsClientSaw(
            RunningService shop, List<Future<String>> answers) throws Exception {
        eventually(() -> assertThat(lastLines(shop).size()).isEqualTo(REQUESTS));
        Map<String, List<Line>> byId = lastLines(shop).stream().collect(groupingBy(Line::request));
        List<String> outcomes = new ArrayList<>();
        for (Request request :
                IntStream.range(0, REQUESTS).mapToObj(Request::new).toList()) {
            assertWithMessage(request.uri()).that(byId.get(request.id())).hasSize(1);
            String end = byId.get(request.id()).get(0).message().split(" ", 2)[1];
            if (!request.leaves()) {
                assertWithMessage(request.uri())
                        .that(end)
                        .isEqualTo(answers.get(request.number).get());
            }
            outcomes.add(request.kind() + " " + end);
        }
        return outcomes.stream().collect(groupingBy(outcome -> outcome, TreeMap::new, counting()));
    }

    private static List<Line> lastLines(RunningService shop) {
        return shop.log.stream()
                .filter(line -> LAST_LINE.matcher(line.message()).matches())
                .toList();
    }
}
