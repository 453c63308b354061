package dev.fermata.service;

import static dev.fermata.Asyncio.*;
import static dev.fermata.vertx.VertxAsync.*;

import dev.fermata.Backoff;
import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.sync.AsyncSemaphore;
import dev.fermata.sync.Permit;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.json.JsonObject;
import io.vertx.ext.web.handler.HttpException;
import java.io.IOException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** Calls other services, within a limit that all event loops share. */
record Upstreams(HttpClient client, AsyncSemaphore limit, Duration attemptTimeout) {
    private static final Backoff BACKOFF =
            Backoff.exponential(3, Duration.ofMillis(50)).when(e -> !(e instanceof HttpException));
    private static final Logger log = LoggerFactory.getLogger(Upstreams.class);

    /** The pause between attempts holds no permit. */
    Coroutine<JsonObject> get(String path) {
        return retry(BACKOFF, () -> attempt(path));
    }

    /** The timeout counts from when it has its permit. */
    @Async
    @SuppressWarnings("try") // A permit is only there to be closed.
    private Coroutine<JsonObject> attempt(String path) throws IOException {
        try (Permit permit = await(limit.acquire())) {
            return waitFor(getOnce(path), attemptTimeout);
        } catch (Exception e) {
            log.info("{} attempt failed: {}", path, e.toString());
            throw e;
        }
    }

    /** A cancel resets the request, even one that the pool has yet to hand over. */
    @Async
    private Coroutine<JsonObject> getOnce(String path) throws IOException {
        HttpClientRequest request = await(client.request(HttpMethod.GET, path));
        HttpClientResponse response = await(
                request.putHeader(Requests.ID_HEADER, MDC.get(Requests.ID_KEY)).send());
        Buffer body = await(response.body());
        return switch (response.statusCode()) {
            case 200 -> result(body.toJsonObject());
            case 404 -> throw new HttpException(404, "There is no such product.");
            default -> throw new IOException("Status " + response.statusCode());
        };
    }
}
