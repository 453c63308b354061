package dev.fermata.service;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.service.RunningService.NEVER;
import static dev.fermata.service.RunningService.eventually;
import static java.nio.charset.StandardCharsets.US_ASCII;

import io.vertx.core.json.JsonObject;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Checks these rules.
 *
 * @see "Semantics: A stage's late value can be released"
 * @see "Semantics: Streams keep backpressure"
 */
@Postgres.Needed
final class OrdersTest {
    /** Far more than any buffer holds. */
    private static final String ENDLESS = "/orders?limit=999999999";

    private static Postgres postgres;
    private RunningService shop;

    @BeforeAll
    static void startPostgres(@TempDir Path folder) throws Exception {
        postgres = new Postgres(folder);
    }

    @AfterAll
    static void stopPostgres() throws Exception {
        postgres.close();
    }

    @BeforeEach
    void start() throws Exception {
        shop = new RunningService(new Settings(0, 1, 1, NEVER, NEVER, Optional.of(postgres.options())));
    }

    @AfterEach
    void nothingIsLeft() throws Exception {
        try (RunningService running = shop) {
            running.assertNothingIsLeft();
        }
    }

    @Test
    void findsOneOrder() throws Exception {
        assertThat(new JsonObject(shop.get("/orders/1", "r1").body()).getMap())
                .containsExactly("id", 1, "customer", "c4ca4238a0b923820dcc509a6f75849b", "cents", 101);
        assertThat(shop.get("/orders/0", "r2").statusCode()).isEqualTo(404);
    }

    @Test
    void streamsEveryRowInOrder() throws Exception {
        for (int limit : List.of(0, 1, 256, 10_000)) {
            String body = shop.get("/orders?limit=" + limit, "r1").body();
            assertThat(body.lines().map(line -> new JsonObject(line).getInteger("id")))
                    .containsExactlyElementsIn(
                            IntStream.rangeClosed(1, limit).boxed().toList())
                    .inOrder();
        }
    }

    @Test
    void aClientThatDoesNotReadHoldsUpTheCursor() throws Exception {
        Socket client = shop.open(ENDLESS, "r1");
        String resting = """
                SELECT 1 FROM pg_stat_activity
                WHERE state = 'idle in transaction' AND state_change < now() - interval '1 second'""";
        eventually(() -> assertThat(
                        shop.service.pools.get(0).query(resting).execute().await())
                .hasSize(1));
        int moreThanWasBuffered = 20_000_000;
        assertThat(client.getInputStream().readNBytes(moreThanWasBuffered).length)
                .isEqualTo(moreThanWasBuffered);
        client.close();
        eventually(() -> assertThat(shop.linesOf("r1")).containsAnyOf(ENDLESS + " cancelled", ENDLESS + " cut off"));
    }

    @Test
    void aConnectionThatComesAfterItsClientLeftGoesBack() throws Exception {
        List<Socket> holders = new ArrayList<>();
        for (int i = 0; i < Service.CONNECTIONS_PER_LOOP; i++) {
            holders.add(shop.open(ENDLESS, "holder"));
            assertThat(holders.get(i).getInputStream().read()).isNotEqualTo(-1);
        }
        Socket waiter = shop.open("/orders", "waiter");
        eventually(() -> assertThat(RunningService.tasks()).hasSize(Service.CONNECTIONS_PER_LOOP + 1));
        waiter.close();
        eventually(() -> assertThat(shop.linesOf("waiter")).containsExactly("/orders cancelled"));
        for (Socket holder : holders) {
            holder.close();
        }
    }

    @Test
    void aRestartCutsAStreamOffVisiblyAndLaterRequestsWork() throws Exception {
        try (Socket client = shop.open(ENDLESS, "r1")) {
            assertThat(client.getInputStream().read()).isNotEqualTo(-1);
            postgres.stop();
            try {
                assertThat(new String(client.getInputStream().readAllBytes(), US_ASCII).endsWith("\r\n0\r\n\r\n"))
                        .isFalse();
                assertThat(shop.get("/orders", "r2").statusCode()).isEqualTo(502);
            } finally {
                postgres.start();
            }
        }
        assertThat(shop.linesOf("r1")).contains(ENDLESS + " cut off");
        assertThat(shop.get("/orders", "r3").body().lines().count()).isEqualTo(100);
    }
}
