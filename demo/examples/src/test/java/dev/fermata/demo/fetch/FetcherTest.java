package dev.fermata.demo.fetch;

import static com.google.common.truth.Truth.assertThat;
import static dev.fermata.Asyncio.run;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Duration;
import org.junit.jupiter.api.Test;

final class FetcherTest {
    @Test
    void retriesWhatMayPassAndGivesUpOnTheRest() throws IOException {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        // Real time: virtual time would not wait for the HTTP client's threads.
        Fetcher fetcher = new Fetcher(new PrintStream(output, true, UTF_8), Duration.ofSeconds(3));

        assertThat(run(fetcher.fetchFromFlakyServer())).isEqualTo(2);

        assertThat(output.toString(UTF_8).lines().skip(1).map(line -> line.replaceAll("^\\[\\d/6] http://[^/]*", "")))
                .containsExactly(
                        "/stalls-once: HTTP 200 (attempt 2)",
                        "/busy-twice: HTTP 200 (attempt 3)",
                        "/breaks-off-once: HTTP 200 (attempt 2)",
                        "/missing: HTTP 404 (attempt 1)",
                        "/always-busy: HTTP 503 (attempt 3)",
                        "/fine: HTTP 200 (attempt 1)",
                        "4 fetched, 2 failed");
    }
}
