import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.result;

import dev.fermata.Coroutine;
import dev.fermata.Timeout;
import dev.fermata.annotations.Async;
import dev.fermata.sync.AsyncSemaphore;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;

class Fetcher {
    private final HttpClient http = HttpClient.newHttpClient();
    private final AsyncSemaphore slots = new AsyncSemaphore(3);
    private final Duration timeout = Duration.ofSeconds(5);

    @Async
    Coroutine<Integer> get(URI url) throws IOException {
        try (var slot = await(slots.acquire());
                var deadline = Timeout.after(timeout)) {
            HttpRequest request = HttpRequest.newBuilder(url).build();
            return result(await(http.sendAsync(request, HttpResponse.BodyHandlers.discarding()))
                    .statusCode());
        }
    }
}
