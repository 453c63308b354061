package dev.fermata.service;

import static dev.fermata.Asyncio.*;
import static io.vertx.core.http.HttpHeaders.CONTENT_TYPE;

import dev.fermata.CancelledError;
import dev.fermata.Coroutine;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.vertx.RouteHandler;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import io.vertx.ext.web.handler.HttpException;
import java.io.IOException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;

/** What all routes share: a request id, an answer for each failure, and a last line in the log. */
final class Requests {
    static final String ID_HEADER = "x-request-id";
    static final String ID_KEY = "request";

    private static final String FAILED = "An upstream or the database failed.";
    private static final Pattern NAME = Pattern.compile("[\\w-]{1,64}");
    private static final Logger log = LoggerFactory.getLogger(Requests.class);

    private Requests() {}

    @Async
    static Coroutine<Void> serve(RoutingContext routing, RouteHandler handler) {
        String uri = routing.request().uri();
        String id = idOf(routing);
        // The MDC belongs to this task and its children, so nothing has to clear it.
        MDC.put(ID_KEY, id);
        HttpServerResponse response = routing.response().putHeader(ID_HEADER, id);
        try {
            await(handler.handle(routing));
        } catch (CancelledError e) {
            log.info("{} cancelled", uri);
            throw e;
        } catch (HttpException e) {
            refuse(response, e.getStatusCode(), e.getPayload());
        } catch (TimeoutError e) {
            refuse(response, 504, "An upstream or the database took too long.");
        } catch (IOException e) {
            // A peer's doing, such as a client that hung up during a write. A stack trace would add nothing.
            log.warn("{} failed: {}", uri, e.toString());
            refuse(response, 502, FAILED);
        } catch (Exception e) {
            log.warn("{} failed", uri, e);
            refuse(response, 502, FAILED);
        }
        log.info("{} {}", uri, response.ended() ? response.getStatusCode() : "cut off");
        return done();
    }

    /** Whether a client's text is safe to put in a path, a header or the log. */
    static boolean isName(String text) {
        return NAME.matcher(text).matches();
    }

    private static String idOf(RoutingContext routing) {
        String given = routing.request().getHeader(ID_HEADER);
        return given != null && isName(given)
                ? given
                : Long.toHexString(ThreadLocalRandom.current().nextLong());
    }

    private static void refuse(HttpServerResponse response, int status, String reason) {
        if (response.headWritten()) {
            // Ending it would pass half a stream off as the whole.
            response.reset();
        } else if (!response.closed()) {
            response.setStatusCode(status).putHeader(CONTENT_TYPE, "text/plain").end(reason + "\n");
        }
    }
}
