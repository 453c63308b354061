package dev.fermata.vertx;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.async;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.createTask;
import static dev.fermata.Asyncio.done;
import static dev.fermata.Asyncio.gather;
import static dev.fermata.Asyncio.race;
import static dev.fermata.Asyncio.sleep;
import static dev.fermata.Asyncio.waitForMs;
import static dev.fermata.vertx.VertxAsync.await;
import static dev.fermata.vertx.VertxAsync.from;

import dev.fermata.Asyncio;
import dev.fermata.Coroutine;
import dev.fermata.Task;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/**
 * Checks these rules.
 *
 * @see "Semantics: Vert.x loses nothing"
 */
final class ArrivalRulesTest extends OnVertx {
    private final Promise<PooledConnection> pool = Promise.promise();
    private final AtomicInteger closes = new AtomicInteger();
    private final PooledConnection connection = () -> {
        closes.incrementAndGet();
        return Future.succeededFuture();
    };

    /** As those of the SQL and Redis clients. */
    public interface PooledConnection {
        Future<Void> close();
    }

    @Async
    private Coroutine<Void> timeOut(Coroutine<?> wait) {
        assertThat(await(failureOf(waitForMs(wait, 1)))).isInstanceOf(TimeoutError.class);
        return done();
    }

    private int closesAfter(Coroutine<Void> body) {
        onEventLoop(body);
        onEventLoop(sleep(0));
        return closes.get();
    }

    @Test
    void aRequestThatComesAfterATimeoutFreesThePool() {
        int port = serve(request -> request.response().end("tea"));
        HttpClient single = clientWithOneConnection();
        onEventLoop(async(() -> {
            HttpClientRequest first = await(single.request(HttpMethod.GET, port, LOOPBACK, "/"));
            await(timeOut(from(single.request(HttpMethod.GET, port, LOOPBACK, "/"))));
            await(await(first.send()).body());
            assertThat(await(post(single, port, "/", ""))).isEqualTo("200 tea");
        }));
    }

    @Test
    void aRequestThatAGatherDropsFreesThePool() {
        int port = serve(request -> request.response().end("tea"));
        HttpClient single = clientWithOneConnection();
        onEventLoop(async(() -> {
            Future<HttpClientRequest> request = single.request(HttpMethod.GET, port, LOOPBACK, "/");
            await(failureOf(gather(from(request), from(request.compose(ready -> Future.failedFuture(failure))))));
            assertThat(await(post(single, port, "/", ""))).isEqualTo("200 tea");
        }));
    }

    @Test
    void aRequestThatAnotherWaiterHasIsNotResetBeforeOrAfterItsResponse() {
        int port = serve(
                request -> request.response().end("" + request.remoteAddress().port()));
        HttpClient single = clientWithOneConnection();
        onEventLoop(async(() -> {
            Future<HttpClientRequest> shared = single.request(HttpMethod.GET, port, LOOPBACK, "/");
            HttpClientRequest request = await(shared);
            await(failureOf(gather(from(shared), Asyncio.failed(failure))));
            await(from(vertx.timer(1)));
            String clientsPort = await(await(request.send()).body()).toString();
            await(failureOf(gather(from(shared), Asyncio.failed(failure))));
            await(from(vertx.timer(1)));
            assertThat(await(post(single, port, "/", ""))).isEqualTo("200 " + clientsPort);
        }));
    }

    @Test
    void aConnectionThatAllItsWaitersHaveLeftIsClosedOnce() {
        assertThat(closesAfter(async(() -> {
                    await(gather(timeOut(from(pool.future())), timeOut(from(pool.future()))));
                    pool.complete(connection);
                })))
                .isEqualTo(1);
    }

    @Test
    void aConnectionThatLosesARaceIsClosed() {
        assertThat(closesAfter(async(() -> {
                    await(race(from(pool.future()), from(vertx.timer(1))));
                    pool.complete(connection);
                })))
                .isEqualTo(1);
    }

    @Test
    void aConnectionThatAnotherWaiterGetsStaysOpen() {
        assertThat(closesAfter(async(() -> {
                    Task<Void> impatient = createTask(timeOut(from(pool.future())));
                    await(sleep(0));
                    Task<PooledConnection> patient = createTask(from(pool.future()));
                    await(impatient);
                    pool.complete(connection);
                    assertThat(await(patient)).isSameInstanceAs(connection);
                    await(failureOf(gather(from(pool.future()), Asyncio.failed(failure))));
                    await(failureOf(gather(from(Future.succeededFuture(connection)), Asyncio.failed(failure))));
                })))
                .isEqualTo(0);
    }

    @Test
    void aWayOfYourOwnReplacesTheClose() {
        List<PooledConnection> discarded = new ArrayList<>();
        assertThat(closesAfter(async(() -> {
                    await(timeOut(from(pool.future(), discarded::add)));
                    pool.complete(connection);
                })))
                .isEqualTo(0);
        assertThat(discarded).containsExactly(connection);
    }
}
