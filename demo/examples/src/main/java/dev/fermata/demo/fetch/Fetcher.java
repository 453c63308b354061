package dev.fermata.demo.fetch;

import static dev.fermata.Asyncio.await;
import static dev.fermata.Asyncio.awaitEach;
import static dev.fermata.Asyncio.mapConcurrent;
import static dev.fermata.Asyncio.result;
import static dev.fermata.Asyncio.retry;

import dev.fermata.Backoff;
import dev.fermata.Coroutine;
import dev.fermata.TimeoutError;
import dev.fermata.annotations.Async;
import dev.fermata.net.Server;
import dev.fermata.net.Tcp;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Fetches URLs a few at a time, with a timeout on each attempt and a growing pause between attempts. */
public final class Fetcher {
    private static final int AT_ONCE = 3;
    private static final Backoff BACKOFF = Backoff.exponential(3, Duration.ofMillis(100))
            .when(e -> e instanceof IOException || e instanceof TimeoutError);

    private final HttpClient http =
            HttpClient.newBuilder().followRedirects(HttpClient.Redirect.NORMAL).build();
    private final PrintStream out;
    private final Duration timeout;

    private record Report(URI url, boolean fetched, String detail, int attempts) {}

    /** An answer that is worth another attempt. */
    private static final class BusyException extends IOException {
        private static final long serialVersionUID = 1;

        BusyException(int status) {
            super("HTTP " + status);
        }
    }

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

    /** Prints a line for each URL, in their order, and gives the number that failed. */
    @Async
    public Coroutine<Integer> fetchAll(List<URI> urls) {
        int finished = 0;
        int failed = 0;
        for (Report report : awaitEach(mapConcurrent(urls, AT_ONCE, this::fetch))) {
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
        AtomicInteger attempts = new AtomicInteger();
        String problem;
        try {
            int status = await(retry(BACKOFF, () -> get(url, attempts)), IOException.class);
            return result(new Report(url, status < 400, "HTTP " + status, attempts.get()));
        } catch (TimeoutError e) {
            problem = "timed out";
        } catch (IOException e) {
            problem = e instanceof BusyException ? String.valueOf(e.getMessage()) : e.toString();
        }
        return result(new Report(url, false, problem, attempts.get()));
    }

    /** The timeout, or any other cancel of the await, aborts the request. */
    @Async
    private Coroutine<Integer> get(URI url, AtomicInteger attempts) throws IOException {
        attempts.incrementAndGet();
        HttpRequest request = HttpRequest.newBuilder(url).build();
        int status = await(http.sendAsync(request, HttpResponse.BodyHandlers.discarding()), timeout)
                .statusCode();
        if (status >= 500 || status == 429) {
            throw new BusyException(status);
        }
        return result(status);
    }
}
