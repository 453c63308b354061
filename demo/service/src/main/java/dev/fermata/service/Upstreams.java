package dev.fermata.service;

import static dev.fermata.Asyncio.*;
import static dev.fermata.vertx.VertxAsync.*;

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
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** Calls other services, within a limit that all event loops share. */
record Upstreams(HttpClient client, AsyncSemaphore limit, Duration attemptTimeout) {
    private static final int ATTEMPTS = 3;
    private static final Logger log = LoggerFactory.getLogger(Upstreams.class);

    /** A cancel is an {@code Error}, so it is never retried. The pause between attempts holds no permit. */
    @Async
    @SuppressWarnings("try") // A permit is only there to be closed.
    Coroutine<JsonObject> get(String path) throws IOException {
        for (int attempt = 1; ; attempt++) {
            try (Permit permit = await(limit.acquire())) {
                return waitFor(getOnce(path), attemptTimeout);
            } catch (Exception e) {
                if (attempt == ATTEMPTS || e instanceof HttpException) {
                    throw e;
                }
                log.info("{} attempt {}: {}", path, attempt, e.toString());
            }
            await(sleepMs(ThreadLocalRandom.current().nextLong(25L << attempt)));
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
