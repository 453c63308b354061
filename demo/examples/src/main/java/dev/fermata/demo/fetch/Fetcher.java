package dev.fermata.demo.fetch;

import static dev.fermata.Asyncio.asCompleted;
import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.sleep;

import dev.fermata.Coroutine;
import dev.fermata.Timeout;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.net.Server;
import dev.fermata.net.Tcp;
import dev.fermata.sync.AsyncSemaphore;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;

/** Fetches URLs a few at a time, with a timeout on each attempt and a growing pause between attempts. */
public final class Fetcher {
    private static final int AT_ONCE = 3;
    private static final int ATTEMPTS = 3;
    private static final Duration FIRST_PAUSE = Duration.ofMillis(100);

    private final HttpClient http =
            HttpClient.newBuilder().followRedirects(HttpClient.Redirect.NORMAL).build();
    private final AsyncSemaphore slots = new AsyncSemaphore(AT_ONCE);
    private final PrintStream out;
    private final Duration timeout;

    private record Report(URI url, boolean fetched, String detail, int attempts) {}

    /** Makes one that prints its progress to the stream, and gives each attempt this long. */
    public Fetcher(PrintStream out, Duration timeout) {
        this.out = out;
        this.timeout = timeout;
    }

    /** Fetches from a server of its own that stalls, fails and hangs up. */
    @Async
    public Coroutine<Integer> fetchFromFlakyServer() throws IOException {
        FlakyServer flaky = new FlakyServer();
        try (Server server = await(Tcp.listen("127.0.0.1", 0, flaky::handle))) {
            URI root = URI.create("http://127.0.0.1:" + server.port());
            out.println("Fetching from a flaky server at " + root);
            return fetchAll(FlakyServer.PATHS.stream().map(root::resolve).toList());
        }
    }

    /** Prints a line as each URL is done, and gives the number that failed. */
    @Async
    public Coroutine<Integer> fetchAll(List<URI> urls) {
        int finished = 0;
        int failed = 0;
        for (Report report :
                awaitEach(asCompleted(urls.stream().map(this::fetch).toList()))) {
            failed += report.fetched() ? 0 : 1;
            out.printf(
                    "[%d/%d] %s: %s (attempt %d)%n",
                    ++finished, urls.size(), report.url(), report.detail(), report.attempts());
        }
        out.println((finished - failed) + " fetched, " + failed + " failed");
        return result(failed);
    }

    @Async
    private Coroutine<Report> fetch(URI url) {
        Duration pause = FIRST_PAUSE;
        for (int attempt = 1; ; attempt++) {
            String problem;
            try {
                int status = await(get(url));
                problem = "HTTP " + status;
                if (status < 500 && status != 429) {
                    return result(new Report(url, status < 400, problem, attempt));
                }
            } catch (TimeoutError e) {
                problem = "timed out";
            } catch (IOException e) {
                problem = e.toString();
            }
            if (attempt == ATTEMPTS) {
                return result(new Report(url, false, problem, attempt));
            }
            await(sleep(pause));
            pause = pause.multipliedBy(2);
        }
    }

    /** The clock starts once it has a slot, and a cancel of the await aborts the request. */
    @Async
    @SuppressWarnings("try") // The block doesn't name its resources.
    private Coroutine<Integer> get(URI url) throws IOException {
        try (var slot = await(slots.acquire());
                var deadline = Timeout.after(timeout)) {
            HttpRequest request = HttpRequest.newBuilder(url).build();
            return result(await(http.sendAsync(request, HttpResponse.BodyHandlers.discarding()))
                    .statusCode());
        }
    }
}
