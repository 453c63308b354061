package dev.fermata.vertx;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.gatherSettled;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.waitFor;
import static dev.fermata.vertx.VertxAsync.asyncFuture;
import static dev.fermata.vertx.VertxAsync.gatherSettled;
import static dev.fermata.vertx.VertxAsync.owned;
import static dev.fermata.vertx.VertxAsync.waitFor;

import dev.fermata.Loop;
import io.vertx.core.Future;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The futures of async code: who cancels their tasks, and who hears of their failures. */
final class OwnFuturesTest {
    private final Loop loop = Loop.withVirtualTime();
    private final List<String> log = new ArrayList<>();

    @Test
    void aFailureIsReportedOnlyIfNobodyLooksAtIt() {
        loop.setExceptionHandler(
                (source, report) -> log.add(report.exception().orElseThrow().getMessage()));

        loop.run(async(() -> {
            var unused = failLater("dropped");
            Future<Object> awaitedLater = failLater("awaited later");
            Future<Object> listenedLater = failLater("listened to later");
            Future<Object> recovered = failLater("recovered").otherwise("fine");
            Future<Object> composed = Future.succeededFuture().compose(ready -> failLater("composed"));
            Future<?> joined = Future.join(failLater("joined"), composed);
            await(gatherSettled(waitFor(failLater("timed out"), 1), waitFor(failLater("awaited"), 10)));
            await(gatherSettled(awaitedLater, recovered));
            assertThat(joined.failed()).isTrue();
            listenedLater.onFailure(failure -> {});
        }));

        assertThat(log).containsExactly("dropped", "timed out");
    }

    @Test
    void aTimeoutCancelsAFutureThatIsMarkedAsOwned() {
        loop.run(async(() -> {
            await(gatherSettled(waitFor(owned(tidy("owned")), 1), waitFor(tidy("shared"), 1)));
            log.add("timed out");
        }));

        assertThat(log)
                .containsExactly("owned cleaned up", "timed out", "shared cleaned up")
                .inOrder();
    }

    private static Future<Object> failLater(String message) {
        return asyncFuture(() -> {
            await(sleep(5));
            throw new IOException(message);
        });
    }

    private Future<Void> tidy(String name) {
        return asyncFuture(() -> {
            try {
                await(sleep(60));
            } finally {
                log.add(name + " cleaned up");
            }
        });
    }
}
