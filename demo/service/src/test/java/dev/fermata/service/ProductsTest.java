package dev.fermata.service;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.service.RunningService.NEVER;
import static dev.fermata.service.RunningService.eventually;

import io.vertx.core.json.JsonObject;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Checks these rules.
 *
 * @see "Semantics: Waiters are served in order"
 * @see "Semantics: A route ends with its client"
 * @see "Semantics: Logs and spans follow the task"
 */
final class ProductsTest {
    private static final int LIMIT = 3;
    private static final Duration SHORT = Duration.ofMillis(200);

    private RunningService shop;

    private void start(Duration attemptTimeout, Duration deadline) throws Exception {
        shop = new RunningService(new Settings(0, 2, LIMIT, attemptTimeout, deadline, Optional.empty()));
    }

    @AfterEach
    void nothingIsLeft() throws Exception {
        try (RunningService running = shop) {
            running.assertNothingIsLeft();
        }
    }

    @Test
    void joinsThreeUpstreamsAndGivesEachTheRequestId() throws Exception {
        start(NEVER, NEVER);
        HttpResponse<String> answer = shop.get("/products/tea", "r1");
        assertThat(answer.headers().allValues("x-request-id")).containsExactly("r1");
        for (String part : List.of("details", "price", "stock")) {
            assertThat(new JsonObject(answer.body()).getJsonObject(part).getMap())
                    .containsExactly("product", "tea", "from", part, "request", "r1");
        }
        eventually(() -> assertThat(shop.linesOf("r1")).containsExactly("/products/tea 200"));
    }

    @Test
    void retriesEachCallThatFails() throws Exception {
        start(NEVER, NEVER);
        assertThat(shop.get("/products/flaky", "r1").statusCode()).isEqualTo(200);
        eventually(() -> assertThat(shop.linesOf("r1"))
                .containsExactly(
                        "/details/flaky attempt failed: java.io.IOException: Status 503",
                        "/price/flaky attempt failed: java.io.IOException: Status 503",
                        "/stock/flaky attempt failed: java.io.IOException: Status 503",
                        "/products/flaky 200"));
    }

    @ParameterizedTest
    @CsvSource({
        "/products/broken, 502, failed",
        "/products/missing, 404, no such product",
        "/products/a%20b, 400, letters",
        "/orders?limit=-1, 400, number",
        "/orders, 503, DATABASE_URL=postgresql://",
        "/orders/1, 503, DATABASE_URL=postgresql://"
    })
    void saysWhyItRefuses(String uri, int status, String reason) throws Exception {
        start(NEVER, NEVER);
        HttpResponse<String> answer = shop.get(uri, "r1");
        assertThat(answer.statusCode()).isEqualTo(status);
        assertThat(answer.body()).contains(reason);
    }

    @Test
    void replacesARequestIdThatIsNotFitForTheLog() throws Exception {
        start(NEVER, NEVER);
        assertThat(shop.get("/products/tea", "a] [b")
                        .headers()
                        .firstValue("x-request-id")
                        .orElseThrow())
                .matches("[0-9a-f]+");
    }

    @Test
    void givesUpWhenEachAttemptTimesOut() throws Exception {
        start(SHORT, NEVER);
        assertThat(shop.get("/products/stalled", "r1").statusCode()).isEqualTo(504);
        assertThat(shop.linesOf("r1").stream()
                        .filter(line -> line.contains("failed: dev.fermata.TimeoutError"))
                        .count())
                .isAtLeast(3);
    }

    @Test
    void givesUpAtTheDeadline() throws Exception {
        start(NEVER, SHORT);
        assertThat(shop.get("/products/stalled", "r1").statusCode()).isEqualTo(504);
    }

    @Test
    void aClientThatLeavesCancelsItsUpstreamCalls() throws Exception {
        start(NEVER, NEVER);
        Socket client = shop.open("/products/stalled", "r1");
        eventually(() -> assertThat(shop.upstreams.stalled.get()).isEqualTo(1));
        assertThat(RunningService.tasks()).isNotEmpty();
        client.close();
        eventually(() -> assertThat(shop.linesOf("r1")).containsExactly("/products/stalled cancelled"));
    }

    @Test
    void oneLimitHoldsForAllLoops() throws Exception {
        start(NEVER, NEVER);
        List<Socket> clients = new ArrayList<>();
        for (int i = 1; i <= LIMIT; i++) {
            int open = i;
            clients.add(shop.open("/products/stalled", "holder"));
            eventually(() -> assertThat(shop.upstreams.stalled.get()).isEqualTo(open));
        }
        eventually(() -> assertThat(shop.service.upstreamLimit.available()).isEqualTo(0));
        try (Socket waiter = shop.open("/products/tea", "waiter")) {
            // Each holder has its stalled call left, the last holder one more, and the waiter all three.
            eventually(() -> assertThat(RunningService.tasks()).hasSize(2 * LIMIT + 1 + 4));
            assertThat(shop.linesOf("waiter")).isEmpty();
            for (Socket client : clients) {
                client.close();
            }
            assertThat(waiter.getInputStream().read()).isNotEqualTo(-1);
        }
        eventually(() -> assertThat(shop.linesOf("waiter")).containsExactly("/products/tea 200"));
        eventually(() -> assertThat(shop.log.stream()
                        .filter(line -> "holder".equals(line.request()))
                        .map(RunningService.Line::thread)
                        .distinct())
                .hasSize(2));
    }
}
