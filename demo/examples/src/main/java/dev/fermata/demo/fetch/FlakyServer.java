package dev.fermata.demo.fetch;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.done;

import dev.fermata.Coroutine;
import dev.fermata.annotations.Async;
import dev.fermata.net.Connection;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Just enough HTTP to misbehave. Each path does so on a fixed schedule, so that every run is alike. */
final class FlakyServer {
    static final List<String> PATHS =
            List.of("/stalls-once", "/busy-twice", "/breaks-off-once", "/missing", "/always-busy", "/fine");

    private final Map<String, Integer> visits = new HashMap<>();

    @Async
    Coroutine<Void> handle(Connection client) throws IOException {
        String requestLine = await(client.readLine());
        String line = requestLine;
        while (line != null && !line.isEmpty()) {
            line = await(client.readLine());
        }
        if (requestLine == null) {
            return done();
        }
        String path = requestLine.replaceAll("^\\S+ | \\S+$", "");
        int visit = visits.merge(path, 1, Integer::sum);
        if (path.equals("/stalls-once") && visit == 1) {
            // The client's hanging up is all that is left to read.
            await(client.read(1));
            return done();
        }
        int status = switch (path) {
            case "/busy-twice" -> visit <= 2 ? 503 : 200;
            case "/always-busy" -> 503;
            case "/missing" -> 404;
            default -> 200;
        };
        String body = path.equals("/breaks-off-once") && visit == 1 ? "he" : "hello";
        return client.write("HTTP/1.1 " + status + " \r\nContent-Length: 5\r\nConnection: close\r\n\r\n" + body);
    }
}
